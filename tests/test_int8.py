import json
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import helpers
from helpers.corpora import read_detoxis
from helpers.errors import UserError
from helpers.predictor import building
from helpers.predictor.int8 import Int8Linear, graph_of


def random_linear(inputs, outputs):
    torch.manual_seed(0)
    return torch.nn.Linear(inputs, outputs).requires_grad_(False)


def is_int8(predictor):
    return isinstance(predictor.model.encoder.layers[0].widen, Int8Linear)


@settings(max_examples=20)
@given(st.integers(1, 200), st.integers(1, 40), st.integers(1, 30), st.sampled_from([-5, 0, 5]))
def test_the_product_is_torchs_within_what_rounding_allows(inputs, outputs, tokens, offset):
    linear = random_linear(inputs, outputs)
    rows = (torch.randn(tokens, inputs) + offset) * torch.logspace(-3, 3, tokens)[:, None]
    # Half a step of the token's 255, and half a step of the weights' 63 or more.
    allowed = rows.abs().amax(1, keepdim=True) * linear.weight.abs().amax(1) * inputs * (1 / 255 + 1 / 126) + 1e-6
    assert ((Int8Linear(graph_of(linear))(rows) - linear(rows)).abs() <= allowed).all()


def test_the_typical_error_is_about_one_percent():
    linear, rows = random_linear(768, 64), torch.randn(50, 768)
    assert (Int8Linear(graph_of(linear))(rows) - linear(rows)).norm() < 0.015 * linear(rows).norm()


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_values_do_not_overflow(sign):
    linear = random_linear(64, 16)
    linear.weight.fill_(sign), linear.bias.zero_()
    torch.testing.assert_close(
        Int8Linear(graph_of(linear))(torch.ones(4, 64)), torch.full((4, 16), 64.0 * sign), rtol=0.01, atol=0
    )


def test_zeros_give_the_bias():
    linear = random_linear(8, 3)
    linear.weight[0] = 0
    assert torch.equal(Int8Linear(graph_of(linear))(torch.zeros(1, 8))[0], linear.bias)


def test_a_token_is_not_coarsened_by_a_large_neighbour():
    layer, rows = Int8Linear(graph_of(random_linear(64, 16))), torch.randn(2, 64) * torch.tensor([[1], [1e4]])
    torch.testing.assert_close(layer(rows)[:1], layer(rows[:1]), atol=1e-6, rtol=0)


def test_a_cpu_scores_in_int8_unless_told_not_to(saved, sample):
    comments = read_detoxis(sample, "test")["comment"]
    quick, exact = (helpers.load_model(saved[0], "cpu", precision) for precision in ("auto", "fp32"))
    assert is_int8(quick) and not is_int8(exact)
    np.testing.assert_allclose(quick.predict(comments)["p_toxic"], exact.predict(comments)["p_toxic"], atol=0.01)


def test_int8_is_not_saved_for_a_model_whose_decisions_it_changes(tiny, tmp_path, monkeypatch):
    def flipping(self, graph_named, in_int8=building.Predictor.in_int8):
        twin = in_int8(self, graph_named)
        twin.predict = lambda texts: pd.DataFrame({"toxicity": 1 - self.predict(texts)["toxicity"]})
        return twin

    monkeypatch.setattr(building.Predictor, "in_int8", flipping)
    trained = building.train_model(tmp_path / "model", encoder=tiny, settings={"epochs": 1, "max_length": 32})
    assert not is_int8(trained) and not is_int8(helpers.load_model(tmp_path / "model"))
    assert json.loads((tmp_path / "model" / "detoxis.json").read_text())["training"]["int8"]["same_decisions"] == 0
    assert "int8 is not used" in (tmp_path / "model" / "README.md").read_text()


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_a_damaged_graph_gets_a_message(saved, tmp_path, damage):
    damage(shutil.copytree(saved[0], tmp_path / "model") / "int8" / "layers.0.key.onnx")
    with pytest.raises(UserError, match="incomplete or damaged"):
        helpers.load_model(tmp_path / "model", "cpu")
