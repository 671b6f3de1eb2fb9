"""The model card: what a saved model learnt from, how it scored, and where it should not be trusted."""

from typing import Any

from helpers.corpora.catalogue import CORPORA
from helpers.corpora.probes import read_mentions
from helpers.failures import FEWEST
from helpers.predictor.scoring import Predictor
from helpers.runs import TOXICITY

TOXICITY_LIMITS = """\
- DETOXIS is comments on Spanish news about immigration, from 2017 to 2020. Elsewhere, expect lower scores.
- Toxicity is a judgement. The corpus's annotators agreed 82% of the time, and read each comment in its thread.
- In the study's error analysis (notebook 12), the run best flagged many harmless sentences that name a group, and most
  of those that praise or defend one. It missed most in very short comments, and in those with no insult. Let a person
  decide what happens to a comment.
- Hashtags, mentions and links are removed before scoring, so an insult that is only a hashtag is not seen.
"""


def write_card(predictor: Predictor, record: dict[str, Any]) -> str:
    target = predictor.tasks[0]
    warning = "**Trained on the model-written sample. It is a demonstration, not for real use.**\n\n"
    corpora = "\n".join(
        f"| {name} | {rows['training_rows']:,} | {_terms(name, record['sample'])} |"
        for name, rows in record["corpora"].items()
    )
    return f"""\
# A classifier of {target.name} for Spanish text

{warning * record["sample"]}`{record["encoder"]}`, fine-tuned by detoxis-mtl as run {record["run"]}.
Use it with `detoxis predict FOLDER FILE` or `helpers.load_model(FOLDER).predict(texts)`.
`detoxis.json` has its seed and settings.

## Data and terms

| Corpus | Training rows | Terms |
|---|--:|---|
{corpora}

Left out: {", ".join(record["left_out"]) or "nothing"}. The weights derive from the encoder and from these corpora, so
check the terms of each before you share or sell them.

## Scores

{describe_scores(predictor, record)}

{describe_int8(record)}
{_failures(predictor, record) if target == TOXICITY else ""}
## Limits

- Probabilities fit data that resembles the held-out texts. Where the labels are rarer or commoner, they are off.
- A text of more than {predictor.max_length} tokens is read in overlapping windows. A yes-or-no label takes its highest
  window, so very long texts lean towards yes.
{TOXICITY_LIMITS * (target == TOXICITY)}"""


def describe_scores(predictor: Predictor, record: dict[str, Any]) -> str:
    if not record["held_out"]:
        return (
            "None: with `calibrate=false` no text is held out. "
            f"Probabilities are raw, and the threshold is {predictor.threshold}."
        )
    scores = ", ".join(f"{name} {value:.3f}" for name, value in record["held_out"]["scores"].items())
    threshold = f" The threshold is {predictor.threshold}." * predictor.tasks[0].is_yes_or_no
    return (
        f"On {record['held_out']['rows']:,} held-out texts: {scores}.{threshold}\n"
        "The calibration was fitted on those same texts, so the scores are a little optimistic."
    ) + " They come from the sample, and are not findings." * record["sample"]


def describe_int8(record: dict[str, Any]) -> str:
    trial = record["int8"]
    verdict = "a CPU scores in int8" if trial["kept"] else "int8 is not used, and a CPU scores more slowly"
    return f"On {trial['texts']:,} texts, int8 keeps about {trial['same_decisions']:.1%} of decisions, so {verdict}."


def _failures(predictor: Predictor, record: dict[str, Any]) -> str:
    """Notebook 12's checks, made on this very model."""
    sentences = read_mentions()
    flagged = predictor.predict(sentences["comment"])[TOXICITY.name].groupby(sentences["group"]).mean()
    lines = ["", "## Where it fails", "", "Harmless, model-written sentences that merely name a group:", ""]
    lines += ["| Group | Flagged |", "|---|--:|"]
    lines += [f"| {group} | {share:.0%} |" for group, share in flagged.sort_values(ascending=False).items()]
    if record["held_out"]:
        lines += ["", f"The held-out comments. A rate over fewer than {FEWEST} is left blank:", ""]
        lines += ["| Comments | Toxic ones missed | Harmless ones flagged |", "|---|--:|--:|"]
        for name, rates in record["held_out"]["errors"].items():
            shares = ("" if rates[kind] is None else f"{rates[kind]:.0%}" for kind in ("missed", "false alarms"))
            lines.append(f"| {name} | {' | '.join(shares)} |")
    return "\n".join(lines) + "\n"


def _terms(corpus: str, sample: bool) -> str:
    if corpus not in CORPORA:
        return "your own corpus"
    return "the sample" if sample else f"{CORPORA[corpus].terms}; see {CORPORA[corpus].makers}"
