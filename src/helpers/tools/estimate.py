"""How long the training still to do will take. Timing a few real steps also proves that the encoder can be trained."""

import contextlib
import io

from helpers.batches import Examples, draw_epoch
from helpers.hardware import pick_hardware
from helpers.model import MultiTaskModel
from helpers.settings import Settings
from helpers.study import Study
from helpers.training import fit

TRIAL_BATCHES = 6


def estimate(study: Study, jobs: list[tuple[str, int]]) -> str:
    experiment, hardware = study.experiment(*jobs[0]), pick_hardware(study.settings)
    encoder = experiment.new_encoder()
    tokens, work = 0, 0.0
    for run in {run for run, _ in jobs}:
        study.pretrained(study.encoder_of(run))  # a missing encoder stops the study now, not hours in
        settings = study.settings_of(run)
        seeds = sum(name == run for name, _ in jobs)
        for tasks in study.run_named(run).models:
            corpora = experiment.examples(tasks)
            epoch = seeds * sum(len(text) for draw in draw_epoch(corpora, settings, 0, 0) for text in draw.tokens)
            tokens += epoch * settings.epochs
            work += epoch * full_epochs(settings, len(encoder.layers))

    comments, task = corpora[0], tasks[0]
    every = max(len(comments.tokens) // (TRIAL_BATCHES * settings.batch_size), 1)
    trial = Examples("detoxis", comments.tokens[::every], {task.name: comments.labels[task.name][::every]})
    model = MultiTaskModel(encoder, [task], settings.dropout)
    with contextlib.redirect_stderr(io.StringIO()):  # no progress bar
        # The first pass compiles kernels and allocates memory, so only the second is timed.
        for seed in range(2):
            history = fit(model, [trial], settings.model_copy(update={"epochs": 1}), seed, hardware)
    minutes = work / (history.tokens / history.seconds) / 60
    duration = f"{minutes / 60:.1f} hours" if minutes > 90 else f"{max(minutes, 1):.0f} min"
    return f"Training the runs, on {tokens:,} tokens, will take about {duration} on {hardware}."


def full_epochs(settings: Settings, layers: int) -> float:
    """A training's cost, in epochs of the whole encoder. A frozen layer goes forward once: a third of an epoch."""
    learning = min(settings.trained_layers or layers, layers) / layers
    return settings.epochs * learning + (1 - learning) / 3
