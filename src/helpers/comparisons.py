"""Is one system better than another? Paired differences, with intervals that allow for how many we look at."""

from collections.abc import Mapping, Sequence
from functools import cache
from statistics import NormalDist

import numpy as np
import pandas as pd

from helpers import bootstrap
from helpers.analysis import answers, toxic_probabilities
from helpers.tools.results import OutOfFold, Result

type Systems = Mapping[str, Sequence[Result | OutOfFold]]  # each one's results, one for each seed
type Comparison = tuple[str, str, str]  # a system, the one that it is measured against, and a metric

RISK = 0.05  # that any interval of a family misses
RESAMPLES = 20_000  # a corrected interval ends far out in the tails, which fewer would leave almost empty
COLUMNS = ["system", "reference", "metric", "gain", "low", "high", "error"]


def paired_gains(
    comments: pd.DataFrame, systems: Systems, wanted: Sequence[Comparison], family: int = 1, article: str | None = None
) -> pd.DataFrame:
    """A row for each comparison whose systems are there, on all comments or on one article's.

    The intervals are corrected, by Bonferroni's rule, for a `family` of that many.
    """
    rows = np.flatnonzero(comments["article"] == article) if article else np.arange(len(comments))
    gold, threads = (comments[column].to_numpy()[rows] for column in ("toxicity_level", "thread_id"))

    @cache
    def resampled(system: str, metric: str) -> bootstrap.Resampled:
        return bootstrap.resample(metric, gold, predictions(systems[system], metric)[:, rows], threads, RESAMPLES)

    table = []
    for system, reference, metric in wanted:
        if system in systems and reference in systems:
            gain = resampled(system, metric) - resampled(reference, metric)
            table.append((system, reference, metric, *gain.interval(1 - RISK / family), gain.error))
    return pd.DataFrame(table, columns=COLUMNS)


def predictions(results: Sequence[Result | OutOfFold], metric: str) -> np.ndarray:
    """What the metric reads, with a row for each seed."""
    if metric == "average_precision":
        return toxic_probabilities(results)
    return answers(results, subtask=1 if metric == "f1" else 2)


def is_clear(gains: pd.DataFrame) -> pd.Series:
    return (gains["low"] > 0) | (gains["high"] < 0)


def power(true_gain: float, error: float, family: int = 1) -> float:
    """The chance that the interval lies above zero, if the measured gain is normal with this standard error."""
    return NormalDist().cdf(true_gain / error - _errors_needed(family)) if error else float(true_gain > 0)


def detectable(error: float, family: int = 1) -> float:
    """The smallest true gain whose interval lies above zero four times in five."""
    return error * (_errors_needed(family) + NormalDist().inv_cdf(0.8))


def last_against_the_rest(scored: pd.DataFrame, runs: Systems) -> pd.DataFrame:
    """On F1 and on CEM, uncorrected."""
    *references, run = runs
    return paired_gains(scored, runs, [(run, other, metric) for other in references for metric in ("f1", "cem")])


def in_words(gains: pd.DataFrame) -> str:
    lines = [
        f"- Run {row.system} against run {row.reference}: {row.metric.upper()} **{row.gain:+z.3f}**, in an interval "
        f"from {row.low:+.3f} to {row.high:+.3f}, which {'excludes' if clear else 'includes'} zero."
        for row, clear in zip(gains.itertuples(), is_clear(gains), strict=True)
    ]
    return "\n".join(lines) or "No other run was chosen, so there is nothing to compare with."


def _errors_needed(family: int) -> float:
    return NormalDist().inv_cdf(1 - RISK / family / 2)
