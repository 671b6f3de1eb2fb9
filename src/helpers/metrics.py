"""The five DETOXIS metrics.

Each depends only on the confusion matrix, `counts[gold level, predicted level]`. Given a stack of such matrices, of
shape (..., 4, 4), each returns a score per matrix: that is how the bootstrap scores thousands of resamples at once.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import UserError

LEVELS = np.arange(4)
PERSISTENCE = 0.8  # RBP: the chance that a moderator goes on to the next comment
GAIN = (2.0**LEVELS - 1) / 8  # RBP: what finding a comment of each level is worth


def checked_levels(labels: ArrayLike, name: str) -> np.ndarray:
    """The labels as an array of integers, each from 0 to 3."""
    levels = np.asarray(labels)
    if levels.ndim != 1 or levels.size == 0:
        raise UserError(f"The {name} labels must be a non-empty list with one level per comment.")
    for position, level in enumerate(levels.tolist()):
        if not isinstance(level, int | float | np.number) or level not in (0, 1, 2, 3):
            raise UserError(f"The {name} label at position {position} is {level!r}. Use the levels 0, 1, 2 and 3.")
    return levels.astype(int)


def confusion(gold: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    """How many comments have each gold level (row) and predicted level (column)."""
    gold, predicted = checked_levels(gold, "gold"), checked_levels(predicted, "predicted")
    if len(gold) != len(predicted):
        raise UserError(f"There are {len(gold)} gold labels but {len(predicted)} predictions. Give one per comment.")
    return np.bincount(4 * gold + predicted, minlength=16).reshape(4, 4)


def total(matrices: np.ndarray) -> np.ndarray:
    return matrices.sum(axis=(-2, -1))


def f1(counts: np.ndarray) -> np.ndarray:
    """F1 of the toxic class, which is every level above 0. It is 0 when nothing is toxic on either side."""
    found, missed, false_alarms = total(counts[..., 1:, 1:]), total(counts[..., 1:, :1]), total(counts[..., :1, 1:])
    return 2 * found / np.maximum(2 * found + missed + false_alarms, 1)


def proximity(counts: np.ndarray) -> np.ndarray:
    """CEM's credit, in bits, for each [gold, predicted] pair: the fewer gold comments between the two, the more.

    Line the comments up by gold level. The distance runs from the middle of the predicted level to the far end of the
    gold one. It is 0, and the credit infinite, only in the row of a level that no gold comment has.
    """
    sizes = counts.sum(axis=-1)
    ends = sizes.cumsum(axis=-1)
    starts, middles = ends - sizes, ends - sizes / 2
    distance = np.maximum(ends[..., :, None] - middles[..., None, :], middles[..., None, :] - starts[..., :, None])
    with np.errstate(divide="ignore"):
        return np.log2(total(counts)[..., None, None] / distance)


def cem(counts: np.ndarray) -> np.ndarray:
    """Closeness Evaluation Measure: the credit earned, as a share of what perfect predictions would earn."""
    credit = np.nan_to_num(proximity(counts), posinf=0)
    perfect_credit = credit[..., LEVELS, LEVELS, None]
    return total(counts * credit) / total(counts * perfect_credit)


def rbp(counts: np.ndarray) -> np.ndarray:
    """Rank-biased precision: the gain per comment of a moderator who reads from the highest predicted level down."""
    tied = counts.sum(axis=-2)
    ranked_above = total(counts)[..., None] - tied.cumsum(axis=-1)
    attention = PERSISTENCE**ranked_above * (1 - PERSISTENCE**tied)
    mean_gain = GAIN @ counts / np.maximum(tied, 1)
    return (attention * mean_gain).sum(axis=-1)


def pearson(counts: np.ndarray) -> np.ndarray:
    """The correlation of gold and predicted levels. It is NaN when either side is constant."""

    def deviation(levels: np.ndarray) -> np.ndarray:
        return levels - (total(counts * levels) / total(counts))[..., None, None]

    gold, predicted = deviation(LEVELS[:, None]), deviation(LEVELS[None, :])
    with np.errstate(invalid="ignore"):
        return total(counts * gold * predicted) / np.sqrt(total(counts * gold**2) * total(counts * predicted**2))


def accuracy(counts: np.ndarray) -> np.ndarray:
    """The share of comments that get exactly their level."""
    return counts.trace(axis1=-2, axis2=-1) / total(counts)


METRICS = {"f1": f1, "cem": cem, "rbp": rbp, "pearson": pearson, "accuracy": accuracy}


def score(gold: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """All five metrics of one list of predicted levels."""
    counts = confusion(gold, predicted)
    return {name: float(metric(counts)) for name, metric in METRICS.items()}


def score_subtasks(gold_level: ArrayLike, toxic: ArrayLike, level: ArrayLike) -> dict[str, float]:
    """F1 of the subtask 1 decisions, and the other four metrics of the subtask 2 levels."""
    return score(gold_level, level) | {"f1": float(f1(confusion(gold_level, toxic)))}
