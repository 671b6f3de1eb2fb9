"""Confidence intervals that resample whole threads, since the comments of one thread are not independent.

A resample's confusion matrix is a weighted sum of its threads' matrices, so no resample looks at a comment again.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import UserError
from helpers.metrics import METRICS, confusion

Metric = Callable[[np.ndarray], np.ndarray]

DRAWS_AT_ONCE = 250_000  # bounds memory, however many threads and resamples there are


def interval(
    metric: str | Metric,
    gold: ArrayLike,
    predictions: ArrayLike,
    threads: ArrayLike,
    confidence: float = 0.95,
    resamples: int = 2000,
) -> tuple[float, float, float]:
    """The metric's mean over seeds, and its percentile interval. `predictions` has a row of labels per seed."""
    return _bootstrap(_metric(metric), _thread_counts(gold, predictions, threads), confidence, resamples)


def difference(
    metric: str | Metric,
    gold: ArrayLike,
    predictions: ArrayLike,
    reference: ArrayLike,
    threads: ArrayLike,
    confidence: float = 0.95,
    resamples: int = 2000,
) -> tuple[float, float, float]:
    """The same for `predictions` minus `reference`, with the same threads and seeds drawn on both sides.

    A side with a single row, such as a baseline, is paired with every seed of the other.
    """
    measure = _metric(metric)
    ours, theirs = _thread_counts(gold, predictions, threads), _thread_counts(gold, reference, threads)
    seeds = ours.shape[1], theirs.shape[1]
    if min(seeds) not in (1, max(seeds)):
        raise UserError(f"Cannot pair {seeds[0]} seeds with {seeds[1]}. Pass the seeds that both runs have.")
    pairs = np.stack(np.broadcast_arrays(ours, theirs), axis=2)
    return _bootstrap(lambda pair: measure(pair[:, :, 0]) - measure(pair[:, :, 1]), pairs, confidence, resamples)


def _metric(metric: str | Metric) -> Metric:
    if callable(metric):
        return metric
    if metric not in METRICS:
        raise UserError(f"There is no metric {metric!r}. Choose from {', '.join(METRICS)}.")
    return METRICS[metric]


def _thread_counts(gold: ArrayLike, predictions: ArrayLike, threads: ArrayLike) -> np.ndarray:
    """Confusion matrices, of shape (threads, seeds, 4, 4)."""
    gold, predictions, threads = np.asarray(gold), np.atleast_2d(predictions), np.asarray(threads)
    if threads.shape != gold.shape or len(predictions) == 0:
        raise UserError("Give a thread for each gold label, and the predictions of at least one seed.")
    names, thread = np.unique(threads, return_inverse=True)
    counts = np.zeros((len(names), len(predictions), 4, 4))
    for seed, predicted in enumerate(predictions):
        confusion(gold, predicted)  # refuses bad labels and unequal lengths
        cells = 16 * thread + 4 * gold.astype(int) + predicted.astype(int)
        counts[:, seed] = np.bincount(cells, minlength=16 * len(names)).reshape(-1, 4, 4)
    return counts


def _bootstrap(statistic: Metric, counts: np.ndarray, confidence: float, resamples: int) -> tuple[float, float, float]:
    if not 0 < confidence < 1 or resamples < 1:
        raise UserError(f"Need 0 < confidence < 1 and resamples >= 1, not {confidence} and {resamples}.")
    random = np.random.default_rng(0)
    threads, seeds = counts.shape[:2]
    step = max(DRAWS_AT_ONCE // (threads + counts[0].size), 1)
    means = np.empty(resamples)
    for start in range(0, resamples, step):
        size = min(step, resamples - start)
        # Not a matrix product: BLAS threads would make this many times slower while the cores are busy training.
        scores = statistic(np.einsum("rt,t...->r...", _times_drawn(random, size, threads), counts))
        drawn_seeds = random.integers(seeds, size=(size, seeds))
        means[start : start + size] = np.take_along_axis(scores, drawn_seeds, axis=1).mean(axis=1)

    estimate = float(statistic(counts.sum(axis=0, keepdims=True)).mean())
    defined = means[~np.isnan(means)]  # Pearson is undefined on a resample in which one side is constant
    if np.isnan(estimate) or defined.size == 0:
        return estimate, np.nan, np.nan
    low, high = np.quantile(defined, [(1 - confidence) / 2, (1 + confidence) / 2])
    return estimate, float(low), float(high)


def _times_drawn(random: np.random.Generator, resamples: int, threads: int) -> np.ndarray:
    """How often each resample draws each thread. This is `random.multinomial`, several times faster."""
    draws = random.integers(threads, size=(resamples, threads)) + threads * np.arange(resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
