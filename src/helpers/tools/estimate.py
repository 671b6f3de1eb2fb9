"""How long the training still to do will take. Timing a few real steps also proves that the encoder can be trained."""

import contextlib
import io

from helpers.batches import Examples, draw_epoch
from helpers.hardware import pick_hardware
from helpers.model import MultiTaskModel
from helpers.priming import evened
from helpers.settings import PRIMING
from helpers.study import Study
from helpers.training import fit

TRIAL_BATCHES = 6


def estimate(study: Study, jobs: list[tuple[str, int]]) -> str:
    experiment, hardware = study.experiment(*jobs[0]), pick_hardware(study.settings)
    tokens = 0
    for run in {run for run, _ in jobs}:
        settings = study.settings_of(run)
        repeats = settings.epochs * sum(name == run for name, _ in jobs)
        for tasks in study.run_named(run).models:
            corpora = experiment.examples(tasks)
            tokens += repeats * sum(len(text) for draw in draw_epoch(corpora, settings, 0, 0) for text in draw.tokens)

    primed_on = {task for run, _ in jobs for task in study.run_named(run).primed_on}
    for examples in experiment.examples(list(primed_on)):
        tokens += sum(min(len(text), PRIMING["max_length"]) for text in evened(examples).tokens)

    comments, task = corpora[0], tasks[0]
    every = max(len(comments.tokens) // (TRIAL_BATCHES * settings.batch_size), 1)
    trial = Examples("detoxis", comments.tokens[::every], {task.name: comments.labels[task.name][::every]})
    model = MultiTaskModel(study.pretrained.load_encoder(), [task], settings.dropout)
    with contextlib.redirect_stderr(io.StringIO()):  # no progress bar
        # The first pass compiles kernels and allocates memory, so only the second is timed.
        for seed in range(2):
            history = fit(model, [trial], settings.model_copy(update={"epochs": 1}), seed, hardware)
    minutes = tokens / (history.tokens / history.seconds) / 60
    duration = f"{minutes / 60:.1f} hours" if minutes > 90 else f"{max(minutes, 1):.0f} min"
    return f"Training the runs, on {tokens:,} tokens, will take about {duration} on {hardware}."
