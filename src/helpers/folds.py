"""Cross-validation by article: each training comment is predicted by a model that never saw its article."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from helpers.batches import Examples
from helpers.datasets import fold_of
from helpers.frozen import TopLayers, states_below
from helpers.hardware import pick_hardware
from helpers.model import MultiTaskModel
from helpers.predictions import as_table, predict
from helpers.pretrained import Pretrained
from helpers.runs import LEVEL, TOXICITY, Task
from helpers.settings import Settings
from helpers.training import Checkpoint, History, diverged, fit


class CrossValidation:
    def __init__(self, comments: pd.DataFrame, pretrained: Pretrained, settings: Settings, layers: int | None) -> None:
        """`comments` has cleaned texts, and a column for each task. `layers` is how many learn; None is everything."""
        self.comments, self.settings, self.hardware = comments, settings, pick_hardware(settings)
        self.folds = fold_of(comments)
        self.tokens = pretrained.tokenize(comments["text"].tolist(), settings.max_length)
        self.new_encoder = pretrained.load_encoder
        if layers:
            encoder = pretrained.load_encoder()
            states, self.tokens = states_below(encoder, layers, self.tokens, self.hardware)
            self.new_encoder = partial(TopLayers, encoder, layers, states)

    def run(
        self, tasks: Sequence[Task], seed: int, checkpoint_of: Callable[[int], Checkpoint | None], title: str
    ) -> tuple[pd.DataFrame, list[History]]:
        """Train a model for each fold, and pool their answers to both subtasks in the order of the comments."""
        tables, histories = [], []
        for fold in np.unique(self.folds):
            model = MultiTaskModel(self.new_encoder(), tasks, self.settings.dropout, seed)
            known = np.flatnonzero((self.folds != fold) & self.comments["text"].ne(""))
            labels = {task.name: self.comments[task.name].to_numpy(np.int64)[known] for task in tasks}
            corpora = [Examples("detoxis", [self.tokens[row] for row in known], labels)]
            name = f"{title}, fold {fold}"
            histories.append(fit(model, corpora, self.settings, seed, self.hardware, checkpoint_of(fold), name))

            unknown = np.flatnonzero(self.folds == fold)
            answers = predict(model, [self.tokens[row] for row in unknown], (TOXICITY, LEVEL), self.hardware)
            tables.append(as_table(answers).set_axis(unknown))
            if tables[-1].isna().any(axis=None):
                raise diverged(name)
        return pd.concat(tables).sort_index().set_index(self.comments["comment_id"]), histories
