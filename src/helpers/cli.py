"""The `detoxis` command. Each command imports what it needs when it runs, so that --help answers at once."""

import contextlib
import json
import math
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from helpers.errors import UserError

app = typer.Typer(
    help="Reproduce the multi-task BERT system that won DETOXIS 2021.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Profile = Annotated[str, typer.Option(help="demo, cpu, paper, or published to replay the stored results.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The corpora's folder. Default: data/raw.")]
Encoder = Annotated[str | None, typer.Option(metavar="NAME_OR_DIR", help="Default: the profile's.")]
Changes = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")]


@app.command()
def study(
    profile: Profile = "demo",
    data: Data = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: out/PROFILE.")] = None,
    encoder: Encoder = None,
    runs: Annotated[str | None, typer.Option(metavar="1,5", help="Of 1 to 5, features, 5-whole and best.")] = None,
    seeds: Annotated[int | None, typer.Option(metavar="N", help="How many seeds. Default: the profile's.")] = None,
    changes: Changes = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Train on this Dask cluster.")] = None,
) -> None:
    """Run the notebooks through papermill. Repeat the command to go on after an interruption."""
    from helpers.study import Study
    from helpers.tools.pipeline import run_study

    run_study(Study(profile, data, out, encoder, runs, seeds, parse_changes(changes)), scheduler)


@app.command("data")
def show_data(
    data: Data = None,
    download: Annotated[bool, typer.Option("--download", help="Fetch the open corpora from their makers.")] = False,
) -> None:
    """Show which corpora are there, which are missing, and how to get them."""
    from helpers import corpora
    from helpers.tools.places import default_data

    folder = data or default_data()
    try:
        if download:
            corpora.download(folder)
    finally:
        print(corpora.describe(folder))


@app.command()
def train(
    save: Annotated[Path, typer.Option(metavar="MODEL", help="A new folder for the model.")],
    run: Annotated[str | None, typer.Option(help="best, features, 2, 3, 4 or 5. Default: features.")] = None,
    seed: Annotated[int, typer.Option(metavar="N")] = 1,
    profile: Profile = "demo",
    data: Data = None,
    encoder: Encoder = None,
    changes: Changes = None,
) -> None:
    """Train one model, calibrate it and save it. Repeat the command to go on after an interruption."""
    from helpers.predictor.building import train_model

    train_model(save, run, seed, profile, data, encoder, parse_changes(changes))
    print(f"Saved in {save}. Its README.md is the model card.")


@app.command()
def predict(
    model: Annotated[Path, typer.Argument(help="A folder that `detoxis train` made.")],
    file: Annotated[str, typer.Argument(help="CSV, TSV, xlsx, JSON Lines or plain lines; - is standard input.")],
    out: Annotated[Path | None, typer.Option("-o", "--out", help="A .csv, .tsv, .xlsx or .jsonl file.")] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The column that holds the text.")] = None,
    precision: Annotated[str, typer.Option(help="auto, or fp32 for slower and exact arithmetic.")] = "auto",
) -> None:
    """Score a file of comments. Without -o, the result is CSV on standard output."""
    from helpers import load_model
    from helpers.tools.file_scoring import score_file

    score_file(lambda: load_model(model, precision=precision), file, out, column)


@app.command()
def evaluate(
    gold: Annotated[Path, typer.Argument(help="An index<TAB>label file, or a labelled DETOXIS CSV.")],
    predictions: Annotated[Path, typer.Argument(help="An index<TAB>label file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a submission with the official metrics."""
    from helpers import submissions

    scores = submissions.evaluate(gold, predictions)
    if as_json:
        print(json.dumps({name: None if math.isnan(value) else value for name, value in scores.items()}))
    else:
        print("\n".join(f"{name:9}{value:.4f}" for name, value in scores.items()))


def parse_changes(changes: list[str] | None) -> dict[str, Any]:
    """Values stay text for pydantic to convert, but for `none` and the entries of a table: task_weights.insult=2."""
    settings: dict[str, Any] = {}
    for change in changes or []:
        key, equals, text = (part.strip() for part in change.partition("="))
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, as in --set epochs=1, but it got {change!r}.")
        value: Any = None if text.lower() in ("none", "null") else text
        if text.startswith(("[", "{")):
            with contextlib.suppress(ValueError):
                value = json.loads(text)
        name, dot, entry = key.partition(".")
        entries = settings.get(name)
        settings[name] = {**(entries if isinstance(entries, dict) else {}), entry: value} if dot else value
    return settings


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"Error: {error}")
