import json
import re
import shutil

import pytest

from helpers.settings import PROFILES, Profile, Settings
from helpers.tools.estimate import estimate, full_epochs
from helpers.training import History


@pytest.mark.parametrize(("trained_layers", "cost"), [(None, 2), (12, 2), (99, 2), (6, 7 / 6), (3, 3 / 4)])
def test_frozen_layers_cost_one_forward_pass(trained_layers, cost):
    assert full_epochs(Settings(epochs=2, trained_layers=trained_layers), layers=12) == pytest.approx(cost)


def test_the_estimate_is_the_runs_real_tokens_at_the_trials_speed(new_study, monkeypatch):
    monkeypatch.setattr("helpers.tools.estimate.fit", lambda *_: History(tokens=3600, seconds=3600))
    study = new_study(settings={"epochs": 2})
    tokens, hours = re.search(r"on ([\d,]+) tokens.* ([\d.]+) hours", estimate(study, [("1", 1), ("1", 2)])).groups()
    real = 2 * study.result("1", 1).record["tokens"]
    assert int(tokens.replace(",", "")) == real
    assert float(hours) == pytest.approx(real / 3600, abs=0.05)


def test_each_run_is_estimated_with_its_own_encoder(new_study, tiny, tmp_path, monkeypatch):
    def a_second_per_token_and_layer(model, *_):
        return History(tokens=1, seconds=len(model.encoder.layers))

    shallow = shutil.copytree(tiny, tmp_path / "shallow")
    config = json.loads((shallow / "config.json").read_text())
    (shallow / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1}))
    monkeypatch.setitem(PROFILES, "demo", Profile("demo", str(tiny), 1, encoders_by_run={"best": str(shallow)}))
    monkeypatch.setattr("helpers.tools.estimate.fit", a_second_per_token_and_layer)
    study = new_study(encoder=None)
    tokens = study.result("features", 1).record["tokens"]  # `best` reads the same comments
    hours = re.search(r"([\d.]+) hours", estimate(study, [("features", 1), ("best", 1)]))[1]
    assert float(hours) == pytest.approx(tokens * (2 + 1) / 3600, abs=0.05)
