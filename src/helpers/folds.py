"""Cross-validation by article: each training comment is predicted by a model that never saw its article."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import torch

from helpers.batches import Examples, random_stream
from helpers.datasets import fold_of
from helpers.encoder import Encoder
from helpers.experiment import Experiment
from helpers.frozen import TopLayers, states_below
from helpers.hardware import pick_hardware
from helpers.predictions import as_table
from helpers.runs import LEVEL, TOXICITY, Task
from helpers.training import Checkpoint, History


class CrossValidation:
    def __init__(self, comments: pd.DataFrame, experiment: Experiment, layers: int | None) -> None:
        """`comments` has cleaned texts, and a column for each task. `layers` is how many learn; None is everything.

        It serves any experiment that starts from the same encoder as this one, and cuts texts to the same length.
        """
        self.comments, self.layers, self.folds = comments, layers, fold_of(comments)
        self.hardware, self.tokens = pick_hardware(experiment.settings), experiment.tokenize(comments)
        if layers:
            self.encoder = experiment.new_encoder()
            self.states, self.tokens = states_below(self.encoder, layers, self.tokens, self.hardware)

    def run(
        self, experiment: Experiment, tasks: Sequence[Task], checkpoint_of: Callable[[int], Checkpoint | None]
    ) -> tuple[pd.DataFrame, list[History]]:
        """Train a model for each fold, and pool their answers to both subtasks in the order of the comments."""
        labels = {task.name: self.comments[task.name].to_numpy(np.int64) for task in tasks if task.corpus == "detoxis"}
        comments = Examples("detoxis", self.tokens, labels)
        new_encoder, others = self._prepare(experiment, [task for task in tasks if task.corpus != "detoxis"])
        tables, histories = [], []
        for fold in np.unique(self.folds):
            turn = replace(experiment, title=f"{experiment.title}, fold {fold}")
            known = comments.take(np.flatnonzero((self.folds != fold) & self.comments["text"].ne("")))
            model, history = turn.train_on([known, *others], new_encoder(), tasks, checkpoint_of(fold))
            histories.append(history)

            unknown = np.flatnonzero(self.folds == fold)
            answers = turn.predict_tokens(model, comments.take(unknown).tokens, (TOXICITY, LEVEL))
            tables.append(as_table(answers).set_axis(unknown))
        return pd.concat(tables).sort_index().set_index(self.comments["comment_id"]), histories

    def _prepare(self, experiment: Experiment, tasks: list[Task]) -> tuple[Callable[[], Encoder], list[Examples]]:
        """What each fold starts from, and the other corpora's rows in the form that it reads."""
        if not self.layers:
            return experiment.new_encoder, experiment.examples(tasks)
        cap, states, others = experiment.settings.auxiliary_cap, [self.states], []
        for examples in experiment.examples(tasks):
            # States are costly, so a corpus is cut to as many texts as the capped epochs can read.
            order = random_stream(experiment.seed, "states", examples.corpus).permutation(len(examples.tokens))
            some = examples.take(order[: cap and cap * experiment.settings.epochs])
            more, rows = states_below(self.encoder, self.layers, some.tokens, self.hardware, sum(map(len, states)))
            states.append(more)
            others.append(replace(some, tokens=rows))
        return partial(TopLayers, self.encoder, self.layers, torch.cat(states) if others else self.states), others
