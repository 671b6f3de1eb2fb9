"""From probabilities to the answers of both subtasks. The paper takes each head's most probable label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.metrics import confusion, proximity


@dataclass
class Decisions:
    table: pd.DataFrame  # the probabilities `toxicity` and `toxicity_level_0` to `toxicity_level_3`
    threshold: float = 0.5
    known_levels: ArrayLike | None = None  # of the training comments. Given these, it answers the closest level

    def probabilities(self) -> pd.DataFrame:
        return self.table

    def answers(self, subtask: int) -> np.ndarray:
        if subtask == 1:
            return (self.table["toxicity"] > self.threshold).to_numpy(int)
        levels = self.table.filter(like="toxicity_level").to_numpy()
        return levels.argmax(axis=1) if self.known_levels is None else closest_level(levels, self.known_levels)


def closest_level(probabilities: np.ndarray, known_levels: ArrayLike) -> np.ndarray:
    """The level that can expect the most credit from CEM, if levels are as common as in `known_levels`."""
    # One more comment of each level keeps the credit for an unseen level finite.
    credit = proximity(confusion(known_levels, known_levels) + np.eye(4))
    return (probabilities @ credit).argmax(axis=1)
