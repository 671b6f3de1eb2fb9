"""Which of the 13 features help? The variants that notebook 10 compares."""

import numpy as np
import pandas as pd

from helpers.runs import DETOXIS, FEATURE_NAMES, LEVEL, TASKS, TOXICITY, Task
from helpers.variants import Validation, Variant

# The control: a head whose labels are as common as a real feature's, and have nothing to do with the text.
SHUFFLED = Task("shuffled", "detoxis")

VARIANTS = {
    "none": Variant((TOXICITY, LEVEL)),
    "all": Variant(DETOXIS),
    "shuffled": Variant((TOXICITY, LEVEL, SHUFFLED)),
    **{name: Variant((TOXICITY, LEVEL, TASKS[name])) for name in FEATURE_NAMES},
}


def with_control(comments: pd.DataFrame) -> pd.DataFrame:
    # RandomState, unlike default_rng, promises the same draws in every NumPy version.
    return comments.assign(shuffled=np.random.RandomState(0).permutation(comments["insult"].to_numpy()))


class Ablation(Validation):
    def comments(self) -> pd.DataFrame:
        return with_control(super().comments())
