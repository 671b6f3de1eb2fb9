"""How long the training still to do will take. Timing a few real steps also proves that the encoder can be trained."""

import contextlib
import io
from collections import Counter, defaultdict

import numpy as np

from helpers.batches import draw_epoch
from helpers.experiment import Experiment
from helpers.hardware import pick_hardware
from helpers.model import MultiTaskModel
from helpers.runs import TOXICITY
from helpers.settings import Settings
from helpers.study import Study
from helpers.training import fit

TRIAL_BATCHES = 6


def estimate(study: Study, jobs: list[tuple[str, int]]) -> str:
    seeds, runs_by_encoder = Counter(run for run, _ in jobs), defaultdict(list)
    for run in seeds:
        runs_by_encoder[study.encoder_of(run)].append(run)
    tokens, minutes = 0, 0.0
    for runs in runs_by_encoder.values():  # each has its own tokenizer, depth and speed
        experiment = study.experiment(runs[0], seed=1)
        layers, speed = _trial(experiment, study.settings)
        for run in runs:
            settings = study.settings_of(run)
            for tasks in study.run_named(run).models:
                draws = draw_epoch(experiment.examples(tasks), settings, 0, 0)
                epoch = seeds[run] * sum(len(text) for draw in draws for text in draw.tokens)
                tokens += epoch * settings.epochs
                minutes += epoch * full_epochs(settings, layers) / speed / 60
    duration = f"{minutes / 60:.1f} hours" if minutes > 90 else f"{max(minutes, 1):.0f} min"
    return f"Training the runs, on {tokens:,} tokens, will take about {duration} on {pick_hardware(study.settings)}."


def full_epochs(settings: Settings, layers: int) -> float:
    """A training's cost, in epochs of the whole encoder. A frozen layer goes forward once: a third of an epoch."""
    learning = min(settings.trained_layers or layers, layers) / layers
    return settings.epochs * learning + (1 - learning) / 3


def _trial(experiment: Experiment, settings: Settings) -> tuple[int, float]:
    """The encoder's number of layers, and the tokens a second at which all of them learn."""
    (comments,) = experiment.examples([TOXICITY])
    every = max(len(comments.tokens) // (TRIAL_BATCHES * settings.batch_size), 1)
    trial = comments.take(np.arange(0, len(comments.tokens), every))
    model = MultiTaskModel(experiment.new_encoder(), [TOXICITY], settings.dropout)
    with contextlib.redirect_stderr(io.StringIO()):  # no progress bar
        # The first pass compiles kernels and allocates memory, so only the second is timed.
        for seed in range(2):
            history = fit(model, [trial], settings.model_copy(update={"epochs": 1}), seed, pick_hardware(settings))
    return len(model.encoder.layers), history.tokens / history.seconds
