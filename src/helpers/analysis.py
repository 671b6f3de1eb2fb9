"""Tables that set finished runs side by side."""

import numpy as np
import pandas as pd

from helpers import bootstrap
from helpers.tools.results import Result

Runs = dict[str, list[Result]]  # each run's results, one for each seed

SUBTASK_OF = {"f1": 1, "cem": 2}


def score_table(runs: Runs) -> pd.DataFrame:
    """The five metrics of every run and seed, and the corpora that it had to do without."""
    rows = [
        {"run": name, "seed": result.seed, **result.scores, "left out": ", ".join(result.record["left_out"])}
        for name, results in runs.items()
        for result in results
    ]
    table = pd.DataFrame(rows).set_index(["run", "seed"])
    return table if table["left out"].ne("").any() else table.drop(columns="left out")


def mean_scores(runs: Runs) -> pd.DataFrame:
    return score_table(runs).groupby("run", sort=False).mean(numeric_only=True)


def head_scores(results: list[Result]) -> pd.DataFrame:
    """How each head of a run does at its own task, averaged over the seeds."""
    tables = [pd.DataFrame(result.record["head_scores"]).T for result in results]
    return pd.concat(tables).groupby(level=0, sort=False).mean().astype({"rows": int}).rename_axis("head")


def mean_losses(results: list[Result]) -> pd.DataFrame:
    return pd.concat(result.losses() for result in results).groupby("epoch").mean()


def answers(results: list[Result], subtask: int) -> np.ndarray:
    """A row for each seed, and a column for each scored comment."""
    return np.stack([result.answers(subtask) for result in results])


def difference(
    scored: pd.DataFrame, runs: Runs, run: str, reference: str, metric: str, confidence: float = 0.95
) -> dict[str, float | str]:
    """One run minus another, with an interval from resampling threads and seeds."""
    ours, theirs = (answers(runs[name], SUBTASK_OF[metric]) for name in (run, reference))
    gain, low, high = bootstrap.difference(
        metric, scored["toxicity_level"], ours, theirs, scored["thread_id"], confidence, resamples=20_000
    )
    return {"comparison": f"{run} − {reference}", "metric": metric, "gain": gain, "low": low, "high": high}


def differences(scored: pd.DataFrame, runs: Runs) -> pd.DataFrame:
    """The last run minus each earlier one, on F1 and on CEM."""
    *references, run = runs
    rows = [difference(scored, runs, run, reference, metric) for reference in references for metric in SUBTASK_OF]
    return pd.DataFrame(rows, columns=["comparison", "metric", "gain", "low", "high"])


def in_words(gains: pd.DataFrame) -> str:
    """A sentence for each row of `differences`."""
    lines = [
        f"- Run {row.comparison.replace('−', 'against run')}: {row.metric.upper()} **{row.gain:+.3f}**, in an interval "
        f"from {row.low:+.3f} to {row.high:+.3f}, which {'includes' if row.low <= 0 <= row.high else 'excludes'} zero."
        for row in gains.itertuples()
    ]
    return "\n".join(lines) or "No other run was chosen, so there is nothing to compare with."
