import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from helpers import paper
from helpers.errors import UserError
from helpers.metrics import METRICS, confusion, proximity, score, score_subtasks

pytestmark = pytest.mark.filterwarnings("error")

# Synthetic labels, scored by the organisers' evaluator. It has no accuracy, so that column is ours.
CASES = json.loads((Path(__file__).parent / "metric_cases.json").read_text())
PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=40)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_scores_match_the_official_evaluator(case):
    expected = {name: np.nan if case[name] is None else case[name] for name in METRICS}
    assert score(case["gold"], case["pred"]) == pytest.approx(expected, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("name", METRICS)
def test_a_stack_of_matrices_scores_like_each_alone(name):
    stack = np.array([confusion(case["gold"], case["pred"]) for case in CASES[:24]])
    alone = np.array([METRICS[name](counts) for counts in stack])
    np.testing.assert_allclose(METRICS[name](stack.reshape(2, 3, 4, 4, 4)), alone.reshape(2, 3, 4), atol=1e-12)


def test_proximity_has_gold_rows_and_predicted_columns():
    credit = proximity(confusion([0, 0, 0, 0, 1, 1, 2, 3], [0, 0, 1, 0, 1, 0, 2, 2]))
    assert [credit[0, 0], credit[0, 1], credit[1, 0]] == pytest.approx([2, 0.678, 1], abs=1e-3)


def test_subtask_1_decides_f1_and_subtask_2_the_rest():
    gold, level = [0, 1, 2, 3], [1, 0, 0, 2]
    assert score_subtasks(gold, [False, True, True, True], level) == score(gold, level) | {"f1": 1.0}


@pytest.mark.parametrize("dtype", ["float64", "uint8", "Int64", "object"])
def test_any_column_of_whole_numbers_is_accepted(dtype):
    assert score(pd.Series([0, 3], index=[7, 2], dtype=dtype), (0, 3))["accuracy"] == 1


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([0, 1], [0], "2 gold labels but 1 predictions"),
        ([], [], "non-empty"),
        ([0, 1], [[0, 1]], "one level per comment"),
        ([0, 4], [0, 1], "gold label at position 1 is 4"),
        *(([0], [label], "predicted label at position 0") for label in (-1, 0.5, np.nan, None, pd.NA, "1")),
    ],
)
def test_bad_labels_are_refused(gold, predicted, message):
    with pytest.raises(UserError, match=message):
        score(gold, predicted)


@given(PAIRS)
def test_scores_match_the_libraries(pairs):
    gold, predicted = np.transpose(pairs)
    scores = score(gold, predicted)
    assert scores["f1"] == pytest.approx(f1_score(gold > 0, predicted > 0, zero_division=0))
    assert scores["accuracy"] == pytest.approx(accuracy_score(gold, predicted))
    correlation = np.corrcoef(gold, predicted)[0, 1] if np.ptp(gold) and np.ptp(predicted) else np.nan
    assert scores["pearson"] == pytest.approx(correlation, nan_ok=True)


@given(PAIRS)
def test_only_perfect_predictions_reach_cem_1_and_none_beat_their_rbp(pairs):
    gold, predicted = np.transpose(pairs)
    scores, perfect = score(gold, predicted), score(gold, gold)
    assert 0 <= scores["cem"] <= perfect["cem"] == 1
    assert (scores["cem"] == 1) == (gold == predicted).all()
    assert 0 <= scores["rbp"] <= perfect["rbp"] + 1e-12


def test_the_papers_tables_agree_with_each_other():
    for ranking in (paper.SUBTASK1_RANKING, paper.SUBTASK2_RANKING):
        winner = ranking.drop(columns="rank").loc["SINAI (run 5)"]
        assert winner.to_dict() == paper.RUNS.loc["5", winner.index].to_dict()
    assert list(paper.RUNS) == list(METRICS)
