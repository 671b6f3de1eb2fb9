from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, f1_score

from helpers.comparisons import detectable, in_words, paired_gains, power

random = np.random.default_rng(3)
COMMENTS = pd.DataFrame(
    {"toxicity_level": random.choice(4, 300, p=[0.6, 0.2, 0.1, 0.1]), "thread_id": np.arange(300) // 3}
).assign(article=["a", "b"] * 150)
TOXIC = COMMENTS["toxicity_level"] > 0


def system(noise):
    table = pd.DataFrame({"toxicity": TOXIC + random.normal(0, noise, 300)})
    return [SimpleNamespace(probabilities=lambda: table, answers=lambda _: (table["toxicity"] > 0.5).to_numpy(int))]


SYSTEMS = {"good": system(0.3), "poor": system(1)}


@pytest.mark.parametrize("article", [None, "b"])
def test_gains_are_those_of_scikit_learn(article):
    rows = COMMENTS["article"] == article if article else slice(None)
    good, poor = (results[0].probabilities()["toxicity"][rows] for results in SYSTEMS.values())
    wanted = [("good", "poor", "average_precision"), ("poor", "good", "f1"), ("good", "absent", "f1")]
    gains = paired_gains(COMMENTS, SYSTEMS, wanted, article=article)
    assert list(gains["gain"]) == pytest.approx(
        [
            average_precision_score(TOXIC[rows], good) - average_precision_score(TOXIC[rows], poor),
            f1_score(TOXIC[rows], poor > 0.5) - f1_score(TOXIC[rows], good > 0.5),
        ]
    )
    assert in_words(gains).count("excludes zero") == 2


@pytest.mark.parametrize(("family", "errors"), [(1, 1.96), (10, 2.807)])
def test_a_larger_family_widens_the_interval_as_the_normal_table_says(family, errors):
    (row,) = paired_gains(COMMENTS, SYSTEMS, [("good", "poor", "f1")], family).itertuples()
    assert (row.high - row.low) / 2 / row.error == pytest.approx(errors, rel=0.04)


def test_power_has_the_textbook_values():
    assert detectable(1) == pytest.approx(2.80, abs=0.005)
    assert power(0, 1) == pytest.approx(0.025)
    assert power(detectable(0.02, 18), 0.02, 18) == pytest.approx(0.8)
