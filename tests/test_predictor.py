import io
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from tiny_encoders import VOCABULARY, stock_vectors

import helpers
from helpers.batches import pack
from helpers.corpora import read_detoxis
from helpers.errors import UserError
from helpers.predictor.building import train_model
from helpers.predictor.calibration import fit_calibration, fit_threshold
from helpers.predictor.windows import windows
from helpers.runs import FEATURE_NAMES
from helpers.tools.checkpoints import CheckpointFile

COLUMNS = ["p_toxic", "toxicity", "toxicity_level", *(f"p_{name}" for name in FEATURE_NAMES)]
QUICK = {"epochs": 1, "max_length": 32}


@pytest.fixture(scope="module")
def model(saved):
    return helpers.load_model(saved[0])


@pytest.fixture(scope="module")
def comments(sample):
    return read_detoxis(sample, "test")["comment"].tolist()


def test_a_moved_model_scores_as_before_in_a_new_process_with_no_network(saved, comments, tmp_path):
    folder = shutil.copytree(saved[0], tmp_path / "moved")
    code = """import json, socket, sys, helpers
socket.socket.connect = None
print(helpers.load_model(sys.argv[1]).predict(json.load(sys.stdin)).to_csv(index=False))
assert "transformers" not in sys.modules"""
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", code, folder], input=json.dumps(comments), text=True, env=environment
    )
    assert printed.strip() == saved[1].predict(comments).to_csv(index=False).strip()
    assert {path.suffix for path in folder.iterdir()} <= {".json", ".safetensors", ".md", ".txt"}
    assert list(tmp_path.iterdir()) == [folder]  # nothing is written in the home folder, such as a device id


def test_the_encoder_loads_with_automodel_and_keeps_its_whole_vocabulary(saved):
    stock = transformers.AutoModel.from_pretrained(saved[0]).eval()
    tokens = transformers.AutoTokenizer.from_pretrained(saved[0])(["más que nada", "Qué idiota"]).input_ids
    ours = helpers.load_model(saved[0], precision="fp32").model.encoder
    torch.testing.assert_close(ours(pack(tokens)), stock_vectors(stock, tokens), atol=1e-5, rtol=1e-4)
    assert stock.embeddings.word_embeddings.num_embeddings == len(VOCABULARY)


def test_the_card_gives_data_terms_scores_and_limits(saved):
    card = (saved[0] / "README.md").read_text()
    assert all(part in card for part in ["| detoxis |", "Terms", "f1 0.", "not findings", "## Limits"])


def test_the_level_and_the_threshold_never_contradict_the_decision(model, comments, monkeypatch):
    monkeypatch.setattr(model, "threshold", model.predict(comments)["p_toxic"].median())
    table = model.predict(comments)
    assert list(table) == COLUMNS and set(table["toxicity"]) == {0, 1}
    assert (table["toxicity"] == (table["toxicity_level"] > 0)).all()
    assert (table["toxicity"] == (table["p_toxic"] >= model.threshold)).all()


def test_a_comment_does_not_depend_on_its_neighbours(model, comments):
    alone = pd.concat([model.predict(comment) for comment in comments[:30]], ignore_index=True)
    np.testing.assert_allclose(alone["p_toxic"], model.predict(comments)["p_toxic"][:30], atol=0.01)


def test_blank_texts_keep_their_rows_and_a_series_its_index(model):
    texts = pd.Series(["NA", None, " ", 2021, np.nan, "cortado \ud83d"], index=list("aabcde"))
    table = model.predict(texts)
    assert list(table.index) == list("aabcde")
    assert list(table["p_toxic"].isna()) == list(table["toxicity"].isna()) == [False, True, True, False, True, False]
    assert list(model.predict([])) == list(model.predict([""])) == COLUMNS


@pytest.mark.parametrize("texts", [pd.DataFrame({"comment": ["a"]}), [["a"]], [b"a"], 3, ["a" * 100_001]])
def test_what_is_not_a_list_of_texts_is_refused(model, texts):
    with pytest.raises(UserError):
        model.predict(texts)


@given(st.integers(0, 2000), st.integers(1, 510))
def test_windows_cover_every_token_and_fit_the_encoder(length, room):
    read = [range(length)[window] for window in windows(length, room)]
    assert set().union(*read) == set(range(length))
    assert max(map(len, read)) <= room
    assert room == 1 or all(after[0] <= before[-1] for before, after in zip(read, read[1:], strict=False))


def test_a_long_comment_scores_as_its_worst_window_wherever_that_is(model):
    words = ["de"] * 600 + ["idiota", "tonto"] * 20
    stretches = [" ".join(words[window]) for window in model.windows(words)]
    scores = model.predict(stretches)["p_toxic"]
    assert scores.iloc[0] != scores.iloc[-1]
    assert model.predict(["hola", " ".join(words)])["p_toxic"][1] == pytest.approx(scores.max(), abs=0.005)


def test_calibration_is_platts_and_the_threshold_is_near_the_best():
    random = np.random.default_rng(0)
    truth = random.beta(1, 3, 20_000)
    labels, logits = (random.random(len(truth)) < truth).astype(int), 3 * np.log(truth / (1 - truth)) + 1
    raw = np.stack([1 / (1 + np.exp(logits)), 1 / (1 + np.exp(-logits))], axis=1)
    calibrated = fit_calibration(raw, labels).apply(raw)[:, 1]
    platt = LogisticRegression(alpha=0).fit(logits[:, None], labels).predict_proba(logits[:, None])[:, 1]
    np.testing.assert_allclose(calibrated, platt, atol=0.005)
    best = max(f1_score(labels, calibrated >= cut) for cut in np.arange(0.1, 0.6, 0.02))
    assert f1_score(labels, calibrated >= fit_threshold(calibrated, labels)) > best - 0.005


def test_a_words_effect_is_what_removing_it_costs(model):
    explanation = model.explain("pero  que <b>idiota</b> @ana")
    assert list(explanation.words["word"]) == ["pero", "que", "<b>idiota</b>"]
    whole, without = model.predict(["pero que <b>idiota</b>", "pero que"])["p_toxic"]
    assert (explanation.probability, explanation.words["effect"][2]) == pytest.approx(
        (whole, whole - without), abs=0.005
    )
    assert "&lt;b&gt;idiota" in explanation._repr_html_() and "<b>idiota" not in explanation._repr_html_()
    assert model.explain("2021").words.empty


def test_the_command_scores_a_spanish_excel_file_as_a_clean_one(detoxis, saved, tmp_path):
    tables = []
    for name in ("clean.csv", "excel_spanish.csv", "excel_unicode.txt"):
        error, printed = detoxis("predict", saved[0], ROOT / "tests" / "inputs" / name)
        tables.append(pd.read_csv(io.StringIO(printed), dtype=str, keep_default_na=False))
    assert error is None and tables[0]["id"][0] == "007"
    assert list(tables[0]["p_toxic"] == "") == [False] * 5 + [True] + [False] * 3
    assert tables[0][COLUMNS].equals(tables[1][COLUMNS]) and tables[0][COLUMNS].equals(tables[2][COLUMNS])


def test_saving_never_touches_what_is_there(detoxis, saved, tiny, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for place in (saved[0], tmp_path, tmp_path / "thesis.txt"):
        assert "already exists" in detoxis("train", "--encoder", tiny, "--save", place)[0]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(("run", "message"), [("1", "more than one model"), ("2,3", "more than one"), ("6", "no run")])
def test_only_a_run_of_one_model_can_be_saved(detoxis, tmp_path, run, message):
    assert message in detoxis("train", "--run", run, "--save", tmp_path / "model")[0]


@pytest.mark.parametrize(("calibrate", "rows"), [(True, range(200, 300)), (False, [327])])
def test_training_needs_no_test_file_and_holds_articles_out_only_to_calibrate(tiny, data, tmp_path, calibrate, rows):
    (data / "detoxis" / "test_gold.csv").unlink()
    (data / "detoxis" / "test.csv").write_text("broken")
    predictor = train_model(tmp_path / "m", "2", data=data, encoder=tiny, settings=QUICK | {"calibrate": calibrate})
    record = json.loads((tmp_path / "m" / "detoxis.json").read_text())["training"]
    assert record["corpora"]["detoxis"]["training_rows"] in rows
    assert (predictor.threshold != 0.5) == bool(predictor.calibration) == calibrate


def test_an_interrupted_training_goes_on_to_the_same_model(tiny, tmp_path, monkeypatch, capsys):
    def train(name):
        train_model(tmp_path / name, encoder=tiny, settings=QUICK | {"epochs": 2})
        return (tmp_path / name / "model.safetensors").read_bytes()

    def save_and_stop(checkpoint, state, save=CheckpointFile.save):
        save(checkpoint, state)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(CheckpointFile, "save", save_and_stop)
        train("resumed")
    assert train("resumed") == train("straight")
    assert "Resuming" in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "straight"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("detoxis.json", '{"format": 2}', "format 2"),
        ("detoxis.json", "{", "damaged"),
        ("model.safetensors", "cut", "damaged"),
        ("int8.safetensors", "cut", "damaged"),
        ("tokenizer.json", "", "damaged"),
    ],
)
def test_a_damaged_or_newer_model_gets_a_message(saved, tmp_path, file, content, message):
    (shutil.copytree(saved[0], tmp_path / "model") / file).write_text(content)
    with pytest.raises(UserError, match=message):
        helpers.load_model(tmp_path / "model", "cpu")
    with pytest.raises(UserError, match="not a saved model"):
        helpers.load_model(tmp_path)
