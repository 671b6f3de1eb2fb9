import json
import shutil
import subprocess
import sys

import pytest

from helpers.cli import parse_changes
from helpers.settings import parse_settings


def test_help_loads_no_heavy_library():
    code = "import sys, helpers.cli; print({'torch', 'pandas', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[:2000])


@pytest.mark.parametrize(
    ("arguments", "damage", "message"),
    [
        (["--set", "epoch=1"], None, "no setting 'epoch'. Did you mean 'epochs'?"),
        (["--set", "epochs=many"], None, "epochs cannot be 'many'"),
        (["--set", "epochs"], None, "KEY=VALUE"),
        (["--set", "learning_rate=nan"], None, "learning_rate cannot be"),
        (["--set", "leave_out=detoxis"], None, "'detoxis' is not one of hateval"),
        (["--set", "task_weights.insults=2"], None, "no task 'insults'"),
        (["--set", "max_length=600"], None, "max_length cannot be 600"),
        (["--set", "device=tpu"], None, "device cannot be 'tpu'"),
        (["--set", "split=validation", "--set", "validation_articles=99"], None, "Cannot hold out the articles 99"),
        (["--profile", "gpu"], None, "no profile 'gpu'"),
        (["--runs", "1,6"], None, "no run '6'"),
        (["--seeds", "0"], None, "1 or more"),
        (["--data", "/no/such/folder"], None, "does not exist"),
        (["--encoder", "/no/such/encoder"], None, "/no/such/encoder could not be loaded"),
        ([], lambda data: shutil.rmtree(data / "universal_joy"), "--set leave_out=universal_joy"),
        ([], lambda data: shutil.rmtree(data / "detoxis"), "detoxisiberlef"),
        ([], lambda data: cut_in_half(data / "intertass" / "TASS2019_country_ES_dev.xml"), "broken XML"),
        ([], lambda data: (data / "mex_a3t" / "mex_train_labels.txt").write_text("1\n"), "line by line"),
    ],
)
def test_bad_input_gets_one_message_before_anything_is_written(
    detoxis, tiny, data, tmp_path, arguments, damage, message
):
    if damage:
        damage(data)
    error, _ = detoxis("study", "--encoder", tiny, "--data", data, "--out", tmp_path / "out", *arguments)
    assert message in error
    assert not (tmp_path / "out").exists()


def test_settings_are_read_as_people_type_them():
    changes = [
        "learning_rate=3e-5",
        "auxiliary_cap=none",
        "leave_out=intertass, emoevent",
        "validation_articles=[3,17]",
    ]
    settings = parse_settings(parse_changes([*changes, "task_weights.insult=2", "task_weights.sarcasm = 0.5"]))
    assert (settings.learning_rate, settings.auxiliary_cap) == (3e-5, None)
    assert (settings.leave_out, settings.validation_articles) == (("emoevent", "intertass"), ("17", "3"))
    assert settings.task_weights == {"insult": 2, "sarcasm": 0.5}


def test_evaluate_prints_strict_json(detoxis, tmp_path):
    (tmp_path / "gold").write_text("0\t0\n1\t2")
    (tmp_path / "answers").write_text("0\t2\n1\t2")
    _, printed = detoxis("evaluate", tmp_path / "gold", tmp_path / "answers", "--json")
    scores = json.loads(printed)
    assert list(scores) == ["f1", "cem", "rbp", "pearson", "accuracy"]
    assert (scores["f1"], scores["pearson"], scores["accuracy"]) == (pytest.approx(2 / 3), None, 0.5)


def test_data_says_how_to_get_what_is_missing(detoxis, data):
    shutil.rmtree(data / "haternet")
    error, printed = detoxis("data", "--data", data)
    assert error is None and "329" in printed and "--download" in printed
