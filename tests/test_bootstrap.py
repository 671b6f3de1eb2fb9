import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score

from helpers import metrics
from helpers.bootstrap import difference, interval, resample
from helpers.errors import UserError

pytestmark = pytest.mark.filterwarnings("error")

random = np.random.default_rng(1)
THREADS = random.permutation(np.repeat(np.arange(40), random.integers(1, 15, size=40)))
GOLD = random.integers(4, size=len(THREADS))


def system(*skills):
    """A row of predictions per seed. Errors cluster by thread, so resampling comments would give other intervals."""
    ease = random.choice([0.2, 1], size=40)[THREADS]
    return np.array([np.where(random.random(len(GOLD)) < skill * ease, GOLD, 0) for skill in skills])


OURS, THEIRS = system(0.6, 0.8, 1), system(0.5, 0.7, 0.9)


def plain_f1(predictions, rows):
    gold, predicted = GOLD[rows] > 0, predictions[:, rows] > 0
    return np.mean(2 * (gold & predicted).sum(axis=1) / (gold.sum() + predicted.sum(axis=1)))


def scipy_interval(statistic, confidence=0.95, resamples=4000):
    rows_of = [np.flatnonzero(thread == THREADS) for thread in range(40)]
    return stats.bootstrap(
        (np.arange(40), np.arange(3)),
        lambda threads, seeds: statistic(np.concatenate([rows_of[int(t)] for t in threads]), seeds.astype(int)),
        confidence_level=confidence,
        n_resamples=resamples,
        method="percentile",
        random_state=0,
    ).confidence_interval


@pytest.mark.parametrize("confidence", [0.95, 0.5])
def test_interval_matches_scipy(confidence):
    estimate, *bounds = interval("f1", GOLD, OURS, THREADS, confidence, resamples=20_000)
    assert estimate == pytest.approx(plain_f1(OURS, slice(None)))
    assert bounds == pytest.approx(scipy_interval(lambda rows, s: plain_f1(OURS[s], rows), confidence), abs=0.008)


def test_difference_matches_scipy():
    def gap(rows, seeds):
        return plain_f1(OURS[seeds], rows) - plain_f1(THEIRS[seeds], rows)

    estimate, *bounds = difference("f1", GOLD, OURS, THEIRS, THREADS, resamples=20_000)
    assert estimate == pytest.approx(gap(slice(None), slice(None)))
    assert bounds == pytest.approx(scipy_interval(gap), abs=0.008)


@pytest.mark.parametrize("name", metrics.METRICS)
def test_every_metric_is_repeatable_by_name_or_function(name):
    estimate, low, high = interval(name, GOLD, OURS, THREADS.astype(str))
    assert (estimate, low, high) == interval(metrics.METRICS[name], GOLD, OURS, THREADS.astype(str))
    assert low < estimate < high
    assert estimate == pytest.approx(np.mean([metrics.score(GOLD, row)[name] for row in OURS]))


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 0.2, 0.5, 0.9, 1])), max_size=30))
def test_average_precision_is_scikit_learns_with_ties_too(pairs):
    gold, scores = np.array([(1, 0.5), *pairs]).T
    estimate, _, _ = interval("average_precision", gold, scores, np.arange(len(gold)) // 2, resamples=1)
    assert estimate == pytest.approx(average_precision_score(gold > 0, scores))


def test_the_interval_of_average_precision_matches_scipy():
    scores = (OURS > 0) + np.random.default_rng(2).normal(size=OURS.shape).round(1)
    _, *bounds = interval("average_precision", GOLD, scores[[0] * 3], THREADS, 0.8, resamples=20_000)
    expected = scipy_interval(lambda rows, _: average_precision_score(GOLD[rows] > 0, scores[0, rows]), 0.8, 1000)
    assert bounds == pytest.approx(expected, abs=0.005)


def test_pairing_cancels_all_noise_between_equal_systems():
    assert difference("cem", GOLD, OURS, OURS, THREADS) == (0, 0, 0)


def test_a_baseline_is_paired_with_every_seed():
    assert difference("f1", GOLD, OURS, THEIRS[0], THREADS) == difference("f1", GOLD, OURS, THEIRS[[0] * 3], THREADS)


@pytest.mark.parametrize("seeds", [1, 2, 4, 6])
def test_with_unequal_numbers_of_seeds_their_variances_add(seeds):
    """One thread leaves only the seeds to draw, and the mean of n draws has an nth of their variance."""
    ours, theirs = (np.arange(20) < np.linspace(4, 16, count)[:, None] for count in (3, seeds))
    gold, thread = np.ones(20), np.zeros(20)
    gain = resample("accuracy", gold, ours, thread, 20_000) - resample("accuracy", gold, theirs, thread, 20_000)
    assert gain.estimate == pytest.approx(ours.mean() - theirs.mean())
    assert gain.error**2 == pytest.approx(ours.mean(1).var() / 3 + theirs.mean(1).var() / seeds, rel=0.03)


def test_one_thread_leaves_only_the_spread_of_seeds():
    assert interval("accuracy", [0, 1], [[0, 1], [1, 0]], ["a", "a"]) == (0.5, 0, 1)


def test_undefined_correlations():
    assert np.isnan(interval("pearson", GOLD, np.zeros_like(GOLD), THREADS)).all()
    assert interval("pearson", [0, 1], [0, 1], ["a", "b"]) == pytest.approx((1, 1, 1))


def test_memory_is_bounded():
    labels = np.random.default_rng(0).integers(4, size=(6, 8910))
    tracemalloc.start()
    interval("cem", labels[0], labels[1:], np.arange(8910))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # all the draws at once would take 140 MB


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"metric": "auc"}, "Choose from f1, cem"),
        ({"threads": THREADS[1:]}, "a thread for each"),
        ({"predictions": OURS[:0]}, "at least one seed"),
        ({"predictions": OURS.T}, "one per comment"),
        ({"predictions": OURS - 1}, "is -1"),
        ({"metric": "average_precision", "predictions": OURS * np.nan}, "a probability for each"),
        ({"confidence": 95}, "confidence"),
        ({"resamples": 0}, "resamples"),
    ],
)
def test_mistakes_are_named(change, message):
    arguments = {"metric": "f1", "gold": GOLD, "predictions": OURS, "reference": THEIRS, "threads": THREADS}
    with pytest.raises(UserError, match=message):
        difference(**arguments | change)
