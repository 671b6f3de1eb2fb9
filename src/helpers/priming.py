"""Priming: the encoder learns other corpora first, once, and DETOXIS afterwards. An idea that notebook 11 tests."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from helpers.batches import Examples, random_stream
from helpers.experiment import Experiment, Primed
from helpers.runs import Task, corpora_of
from helpers.settings import PRIMING, Settings
from helpers.study import TRAINING_VERSION
from helpers.tools.checkpoints import CheckpointFile
from helpers.tools.files import locked
from helpers.tools.revisions import revision_of
from helpers.tools.store import digest

PRIMED = Path(".work") / "primed"  # in a study's folder


def evened(examples: Examples) -> Examples:
    """Most texts are harmless, and teach little. Keep as many of the commonest label as of all the others together."""
    (labels,) = examples.labels.values()
    common = labels == np.bincount(labels).argmax()
    kept = random_stream(0, "evened").permutation(np.flatnonzero(common))[: (~common).sum() or None]
    return examples.take(np.union1d(kept, np.flatnonzero(~common)))


def prime(experiment: Experiment, tasks: Sequence[Task], folder: Path) -> Experiment:
    """The same experiment, starting from a primed encoder. Its last checkpoint stays in `folder`, for other seeds."""
    if not tasks:
        return experiment
    datasets, pretrained = experiment.datasets, experiment.pretrained
    machine = experiment.settings.model_dump(include={"precision", "device", "checkpoint_minutes"})
    settings = Settings(**PRIMING, **machine)
    priming = Experiment(datasets, pretrained, settings, seed=0, title="Priming")

    hashes = [datasets.fingerprint(corpus, settings) for corpus in corpora_of(tasks)]
    key = digest([TRAINING_VERSION, PRIMING, settings.precision, pretrained.name, revision_of(pretrained.name), hashes])
    with locked(folder / key / "lock", "the priming"):
        checkpoint = CheckpointFile(folder / key / "model.pt", settings.checkpoint_minutes)
        corpora = [evened(examples) for examples in priming.examples(tasks)]
        model, history = priming.train_on(corpora, priming.new_encoder(), tasks, checkpoint)
    return replace(experiment, primed=Primed(model.encoder, history))
