"""Train, and write down all that a later analysis may want. It writes no text and no gold label."""

import math
import platform
import threading
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.datasets import Datasets
from helpers.decisions import Decisions
from helpers.experiment import Experiment, loss_curves
from helpers.folds import CrossValidation
from helpers.hardware import pick_hardware
from helpers.metrics import score_subtasks
from helpers.predictions import as_table
from helpers.runs import ALL_RUNS, PROBES, Run, Task, corpora_of
from helpers.settings import Settings
from helpers.submissions import write_submission
from helpers.tools.checkpoints import CheckpointFile
from helpers.tools.results import write_probabilities
from helpers.training import History

PACKAGES = ("detoxis-mtl", "torch", "transformers", "tokenizers", "numpy", "ekphrasis", "emoji", "wordfreq")

# Dropout draws from torch's global generator, so two threads that train at once would disturb each other.
ONE_AT_A_TIME = threading.Lock()


def train_and_record(experiment: Experiment, run: Run, name: str, folder: Path, checkpoints: Path) -> dict[str, Any]:
    """Write the run's predictions and losses into `folder`, and return the fields of its record."""
    datasets, settings = experiment.datasets, experiment.settings
    with ONE_AT_A_TIME:
        outcome = experiment.run(run, partial(_checkpoint, checkpoints, settings))

    parts = datasets.to_predict(settings) | {probe: datasets.probe(probe) for probe in run.probes}
    tables = {part: as_table(outcome.probabilities[part]).set_index(rows["comment_id"]) for part, rows in parts.items()}
    scores = write_answers(folder, tables, datasets, settings)
    losses = loss_curves(outcome.histories, settings.epochs)
    losses.round(4).to_csv(folder / "losses.csv", lineterminator="\n")
    record = {"scores": scores, "head_scores": outcome.head_scores}
    return record | provenance(experiment, run.tasks, name, outcome.histories)


def write_answers(
    folder: Path, tables: dict[str, pd.DataFrame], datasets: Datasets, settings: Settings
) -> dict[str, float | None]:
    """Write each part's probabilities and, for comments, the official files. Return the five scores."""
    known = datasets.training("detoxis", settings)["toxicity_level"] if settings.level_rule == "closest" else None
    decisions = {part: Decisions(table, settings.threshold, known) for part, table in tables.items()}
    for part, table in tables.items():
        (folder / part).mkdir()
        write_probabilities(folder / part, table)
        for subtask in () if part in PROBES else (1, 2):
            write_submission(folder / part / f"subtask{subtask}.tsv", decisions[part].answers(subtask))
    answers = (decisions[settings.split].answers(subtask) for subtask in (1, 2))
    scores = score_subtasks(datasets.scored(settings)["toxicity_level"], *answers)
    return {name: None if math.isnan(value) else value for name, value in scores.items()}


def validate_and_record(
    validation: CrossValidation, experiment: Experiment, tasks: Sequence[Task], folder: Path, checkpoints: Path
) -> dict[str, Any]:
    """The same for a cross-validation."""
    with ONE_AT_A_TIME:
        table, histories = validation.run(experiment, tasks, partial(_checkpoint, checkpoints, experiment.settings))
    write_probabilities(folder, table)
    return _effort(experiment, histories)


def provenance(experiment: Experiment, tasks: list[Task], run: str, histories: list[History]) -> dict[str, Any]:
    """What was trained on, with what, and for how long."""
    settings, planned = experiment.settings, ALL_RUNS[run].corpora if run in ALL_RUNS else []
    return {
        "left_out": [corpus for corpus in planned if corpus in settings.leave_out],
        "corpora": {corpus: _rows_used(experiment, corpus) for corpus in corpora_of(tasks)},
    } | _effort(experiment, histories)


def _checkpoint(folder: Path, settings: Settings, model: int) -> CheckpointFile:
    return CheckpointFile(folder / f"model{model}.pt", settings.checkpoint_minutes)


def _effort(experiment: Experiment, histories: list[History]) -> dict[str, Any]:
    settings, primed = experiment.settings, experiment.primed
    return {
        "settings": settings.model_dump(mode="json"),
        "steps": sum(len(history.losses) for history in histories),
        "tokens": sum(history.tokens for history in histories),
        "seconds": round(sum(history.seconds for history in histories), 1),
        "hardware": str(pick_hardware(settings)),
        "versions": {"python": platform.python_version()} | {package: version(package) for package in PACKAGES},
    } | ({"priming_seconds": round(primed.history.seconds, 1)} if primed else {})


def _rows_used(experiment: Experiment, corpus: str) -> dict[str, Any]:
    datasets, settings = experiment.datasets, experiment.settings
    candidates, training = datasets.candidates(corpus, settings), datasets.training(corpus, settings)
    return {
        "training_rows": len(training),
        "empty_after_cleaning": len(candidates) - len(training),
        "notes": candidates.attrs.get("notes", []),
    }
