"""Confidence intervals that resample whole threads, since the comments of one thread are not independent.

A resample is a weight for each thread: the number of times that it was drawn.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import UserError
from helpers.metrics import METRICS, checked_levels, confusion

type Metric = Callable[[np.ndarray], np.ndarray]
type Scorer = Callable[[np.ndarray], np.ndarray]  # from weights (resamples, threads) to scores (resamples, seeds)

DRAWS_AT_ONCE = 250_000  # bounds memory, however many comments and resamples there are


@dataclass
class Resampled:
    """A score's mean over seeds, as measured and in each resample.

    All systems that are scored on the same comments get the same threads, so subtracting one from another pairs them.
    Those with equally many seeds get the same seeds too. Otherwise each one's seeds are drawn on their own.
    """

    estimate: float
    scores: np.ndarray

    def __sub__(self, other: Resampled) -> Resampled:
        return Resampled(self.estimate - other.estimate, self.scores - other.scores)

    @property
    def error(self) -> float:
        """The standard error."""
        return float(np.nanstd(self.scores))

    def interval(self, confidence: float = 0.95) -> tuple[float, float, float]:
        """The estimate, and its percentile bounds."""
        if not 0 < confidence < 1:
            raise UserError(f"confidence must lie between 0 and 1, but it is {confidence}.")
        defined = self.scores[~np.isnan(self.scores)]  # Pearson is undefined where one side is constant
        if np.isnan(self.estimate) or defined.size == 0:
            return self.estimate, np.nan, np.nan
        low, high = np.quantile(defined, [(1 - confidence) / 2, (1 + confidence) / 2])
        return self.estimate, float(low), float(high)


def resample(
    metric: str | Metric, gold: ArrayLike, predictions: ArrayLike, threads: ArrayLike, resamples: int = 2000
) -> Resampled:
    """Draw threads and seeds with replacement, and score each draw.

    `predictions` has a row for each seed: of labels or, for `average_precision`, of probabilities of being toxic.
    """
    gold, predictions, threads = np.asarray(gold), np.atleast_2d(predictions), np.asarray(threads)
    if threads.shape != gold.shape or len(predictions) == 0:
        raise UserError("Give a thread for each gold label, and the predictions of at least one seed.")
    if resamples < 1:
        raise UserError(f"resamples must be 1 or more, but it is {resamples}.")
    names, thread = np.unique(threads, return_inverse=True)
    if metric == "average_precision":
        score = _by_rank(gold, predictions, thread)
    else:
        score = _by_confusion(_metric(metric), gold, predictions, thread)

    of_threads, of_seeds = np.random.default_rng(0), np.random.default_rng(1)
    step, seeds, means = max(DRAWS_AT_ONCE // (len(gold) + 64), 1), len(predictions), []
    for start in range(0, resamples, step):
        size = min(step, resamples - start)
        scores = score(_times_drawn(of_threads, size, len(names)))
        means.append(np.take_along_axis(scores, of_seeds.integers(seeds, size=(size, seeds)), axis=1).mean(axis=1))
    return Resampled(float(score(np.ones((1, len(names)))).mean()), np.concatenate(means))


def interval(
    metric: str | Metric,
    gold: ArrayLike,
    predictions: ArrayLike,
    threads: ArrayLike,
    confidence: float = 0.95,
    resamples: int = 2000,
) -> tuple[float, float, float]:
    """The metric's mean over seeds, and its percentile interval."""
    return resample(metric, gold, predictions, threads, resamples).interval(confidence)


def difference(
    metric: str | Metric,
    gold: ArrayLike,
    predictions: ArrayLike,
    reference: ArrayLike,
    threads: ArrayLike,
    confidence: float = 0.95,
    resamples: int = 2000,
) -> tuple[float, float, float]:
    """The same for `predictions` minus `reference`. The two may differ in their number of seeds."""
    ours, theirs = (resample(metric, gold, side, threads, resamples) for side in (predictions, reference))
    return (ours - theirs).interval(confidence)


def _metric(metric: str | Metric) -> Metric:
    if callable(metric):
        return metric
    if metric not in METRICS:
        raise UserError(f"There is no metric {metric!r}. Choose from {', '.join(METRICS)}, average_precision.")
    return METRICS[metric]


def _by_confusion(metric: Metric, gold: np.ndarray, predictions: np.ndarray, thread: np.ndarray) -> Scorer:
    """A resample's confusion matrix is a weighted sum of its threads' matrices, so no comment is looked at again."""
    counts = np.zeros((thread.max(initial=0) + 1, len(predictions), 4, 4))
    for seed, predicted in enumerate(predictions):
        confusion(gold, predicted)  # refuses bad labels and unequal lengths
        cells = 16 * thread + 4 * gold.astype(int) + predicted.astype(int)
        counts[:, seed] = np.bincount(cells, minlength=16 * len(counts)).reshape(-1, 4, 4)
    # Not a matrix product: BLAS threads would make this many times slower while the cores are busy training.
    return lambda weights: metric(np.einsum("rt,t...->r...", weights, counts))


def _by_rank(gold: np.ndarray, predictions: np.ndarray, thread: np.ndarray) -> Scorer:
    """Average precision: for each toxic comment, the share of toxic ones among all that score at least as high."""
    toxic = checked_levels(gold, "gold") > 0
    if predictions.shape[1] != len(gold) or not np.isfinite(predictions).all():
        raise UserError("Give a probability for each gold label, in a row for each seed.")

    def ranking(values: np.ndarray, threads: np.ndarray, wanted: np.ndarray) -> Scorer:
        """The weight of the `values` that are at least as high as each `wanted` one. Sorting is done only once."""
        order = np.argsort(-values)
        ranked, last = threads[order], np.searchsorted(-values[order], -wanted, side="right") - 1
        return lambda weights: weights.take(ranked, axis=1).cumsum(axis=1).take(last, axis=1)

    seeds = [(ranking(p[toxic], thread[toxic], p[toxic]), ranking(p, thread, p[toxic])) for p in predictions]

    def score(weights: np.ndarray) -> np.ndarray:
        drawn = weights.take(thread[toxic], axis=1)
        totals = [(drawn * found(weights) / flagged(weights).clip(min=1)).sum(axis=1) for found, flagged in seeds]
        return np.stack(totals, axis=1) / drawn.sum(axis=1, keepdims=True).clip(min=1)

    return score


def _times_drawn(random: np.random.Generator, resamples: int, threads: int) -> np.ndarray:
    """How often each resample draws each thread. This is `random.multinomial`, several times faster."""
    draws = random.integers(threads, size=(resamples, threads)) + threads * np.arange(resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
