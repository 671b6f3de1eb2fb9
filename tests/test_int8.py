import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import helpers
from helpers.corpora import read_detoxis
from helpers.predictor import building
from helpers.predictor.calibration import Calibration, agreement
from helpers.predictor.int8 import Int8Linear
from helpers.predictor.quantising import quantise_linear, round_together


def random_linear(inputs, outputs):
    torch.manual_seed(0)
    return torch.nn.Linear(inputs, outputs).requires_grad_(False)


def is_int8(predictor):
    return isinstance(predictor.model.encoder.layers[0].widen, Int8Linear)


def in_int8(linear, rows=None):
    """Fitted to these rows, or else to independent inputs of one size."""
    width = linear.in_features
    moments = (torch.zeros(width), torch.eye(width)) if rows is None else (rows.mean(0), rows.T.cov())
    return Int8Linear(quantise_linear(linear, *moments))


def error(layer, linear, rows):
    return (layer(rows) - linear(rows)).norm() / (linear(rows) - linear(rows).mean(0)).norm()


@settings(max_examples=20)
@given(st.integers(1, 300), st.integers(8, 40), st.sampled_from([-3, 0, 3]), st.sampled_from([1e-3, 1, 1e3]))
def test_the_product_is_torchs_within_a_few_percent(inputs, outputs, offset, size):
    linear = random_linear(inputs, outputs)
    assert error(in_int8(linear), linear, (torch.randn(30, inputs) + offset) * size) < 0.05


def test_a_few_huge_inputs_do_not_coarsen_the_rest():
    linear, rows = random_linear(256, 64), torch.randn(2000, 256)
    rows[:, :2] = 30 * rows[:, :2] + 100
    linear.weight[:, :2] /= 30
    assert error(in_int8(linear, rows[:1000]), linear, rows[1000:]) < 0.015


def test_rounding_together_beats_rounding_alone_on_correlated_inputs():
    torch.manual_seed(0)
    rows, weights = torch.randn(2000, 20) @ torch.randn(20, 300) + torch.randn(2000, 300), 10 * torch.randn(16, 300)
    whole, unseen = round_together(weights, rows[:1000].T.cov()), rows[1000:]
    assert torch.equal(whole, whole.round())
    assert (unseen @ (whole - weights).T).norm() < 0.6 * (unseen @ (weights.round() - weights).T).norm()


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_values_do_not_overflow(sign):
    linear, rows = random_linear(64, 16), torch.ones(4, 64)
    linear.weight.fill_(sign)
    torch.testing.assert_close(in_int8(linear)(rows), linear(rows), rtol=0.01, atol=0)


def test_inputs_that_never_vary_and_weights_of_zero_give_the_exact_result():
    linear, rows = random_linear(8, 3), torch.ones(5, 8)
    linear.weight[0] = linear.weight[:, 0] = 0
    torch.testing.assert_close(in_int8(linear, rows)(rows), linear(rows))


def test_a_token_is_not_coarsened_by_a_large_neighbour():
    layer, rows = in_int8(random_linear(64, 16)), torch.randn(2, 64) * torch.tensor([[1], [1e4]])
    torch.testing.assert_close(layer(rows)[:1], layer(rows[:1]), atol=1e-6, rtol=0)


@pytest.mark.parametrize("spread", [1, 0.01])
def test_agreement_on_a_few_texts_foretells_that_on_many(spread):
    random = np.random.default_rng(0)
    before = 0.3 + spread * (random.beta(1, 2, 100_000) - 0.3)
    after = before + random.normal(0, 0.01 * spread, len(before))
    truth = ((before >= 0.3) == (after >= 0.3)).mean()
    guesses = [agreement(before[at : at + 100], after[at : at + 100], 0.3) for at in range(0, 10_000, 100)]
    assert np.mean(guesses) == pytest.approx(truth, abs=0.002)
    assert np.std(guesses) < 0.5 * (truth * (1 - truth) / 100) ** 0.5  # that of counting at the threshold alone


def test_a_cpu_scores_in_int8_unless_told_not_to(saved, sample):
    comments = read_detoxis(sample, "test")["comment"]
    quick, exact = (helpers.load_model(saved[0], "cpu", precision) for precision in ("auto", "fp32"))
    assert is_int8(quick) and not is_int8(exact)
    np.testing.assert_allclose(quick.predict(comments)["p_toxic"], exact.predict(comments)["p_toxic"], atol=0.01)


def test_int8_is_not_saved_for_a_model_whose_decisions_it_changes(tiny, tmp_path, monkeypatch):
    def contrary(predictor, weights):
        flagged = predictor.predict("hola")["toxicity"][0]
        certain = Calibration(shifts=(0, -50 if flagged else 50))
        return replace(predictor, calibration=predictor.calibration | {"toxicity": certain})

    monkeypatch.setattr(building.Predictor, "in_int8", contrary)
    trained = building.train_model(tmp_path / "model", encoder=tiny, settings={"epochs": 1, "max_length": 32})
    assert not is_int8(trained) and not is_int8(helpers.load_model(tmp_path / "model"))
    assert json.loads((tmp_path / "model" / "detoxis.json").read_text())["training"]["int8"]["same_decisions"] < 0.9
    assert "int8 is not used" in (tmp_path / "model" / "README.md").read_text()
