"""Train, and write down all that a later analysis may want. It writes no text and no gold label."""

import math
import platform
import threading
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from helpers.experiment import Experiment, loss_curves
from helpers.folds import CrossValidation
from helpers.hardware import pick_hardware
from helpers.metrics import score_subtasks
from helpers.predictions import as_table, decide
from helpers.runs import ALL_RUNS, Run, Task, corpora_of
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
        outcome = experiment.run(run.models, partial(_checkpoint, checkpoints, settings))

    for part, comments in datasets.to_predict(settings).items():
        for subtask, answers in enumerate(decide(outcome.probabilities[part]), start=1):
            write_submission(folder / part / f"subtask{subtask}.tsv", answers)
        write_probabilities(folder / part, as_table(outcome.probabilities[part]).set_index(comments["comment_id"]))
    losses = loss_curves(outcome.histories, settings.epochs)
    losses.round(4).to_csv(folder / "losses.csv", lineterminator="\n")

    gold = datasets.scored(settings)["toxicity_level"]
    scores = score_subtasks(gold, *decide(outcome.probabilities[settings.split]))
    return {
        "scores": {name: None if math.isnan(value) else value for name, value in scores.items()},
        "head_scores": outcome.head_scores,
    } | provenance(experiment, run.tasks, name, outcome.histories)


def validate_and_record(
    validation: CrossValidation, tasks: Sequence[Task], seed: int, title: str, folder: Path, checkpoints: Path
) -> dict[str, Any]:
    """The same for a cross-validation."""
    with ONE_AT_A_TIME:
        table, histories = validation.run(tasks, seed, partial(_checkpoint, checkpoints, validation.settings), title)
    write_probabilities(folder, table)
    return _effort(validation.settings, histories)


def provenance(experiment: Experiment, tasks: list[Task], run: str, histories: list[History]) -> dict[str, Any]:
    """What was trained on, with what, and for how long."""
    settings, planned = experiment.settings, ALL_RUNS[run].tasks if run in ALL_RUNS else []
    return {
        "left_out": [corpus for corpus in corpora_of(planned) if corpus in settings.leave_out],
        "corpora": {corpus: _rows_used(experiment, corpus) for corpus in corpora_of(tasks)},
    } | _effort(settings, histories)


def _checkpoint(folder: Path, settings: Settings, model: int) -> CheckpointFile:
    return CheckpointFile(folder / f"model{model}.pt", settings.checkpoint_minutes)


def _effort(settings: Settings, histories: list[History]) -> dict[str, Any]:
    return {
        "settings": settings.model_dump(mode="json"),
        "steps": sum(len(history.losses) for history in histories),
        "tokens": sum(history.tokens for history in histories),
        "seconds": round(sum(history.seconds for history in histories), 1),
        "hardware": str(pick_hardware(settings)),
        "versions": {"python": platform.python_version()} | {package: version(package) for package in PACKAGES},
    }


def _rows_used(experiment: Experiment, corpus: str) -> dict[str, Any]:
    datasets, settings = experiment.datasets, experiment.settings
    candidates, training = datasets.candidates(corpus, settings), datasets.training(corpus, settings)
    return {
        "training_rows": len(training),
        "empty_after_cleaning": len(candidates) - len(training),
        "notes": candidates.attrs.get("notes", []),
    }
