import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def sample():
    return ROOT / "data" / "sample"


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("DETOXIS_CORPORA"):
        pytest.skip("set DETOXIS_CORPORA to the folder that holds the real corpora")
    return Path(os.environ["DETOXIS_CORPORA"]).resolve()


@pytest.fixture
def data(sample, tmp_path):
    """A copy of the sample that a test may damage."""
    return shutil.copytree(sample, tmp_path / "data")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A random BERT laid out as BETO is: a WordPiece vocabulary, .bin weights and no pooler."""
    from tiny_encoders import build_bert

    return build_bert(tmp_path_factory.mktemp("tiny") / "bert")


@pytest.fixture
def new_study(tiny, tmp_path):
    from helpers.notebook import NotebookStudy

    def new(**changes):
        arguments = {"encoder": tiny, "out": tmp_path / "out"} | changes
        return NotebookStudy(**arguments | {"settings": {"epochs": 1} | changes.get("settings", {})})

    return new


@pytest.fixture
def detoxis(monkeypatch, capsys):
    """Run the command in this process. Returns its exit message, or None on success, and what it printed."""
    from helpers.cli import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["detoxis", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or None, capsys.readouterr().out

    return run


@pytest.fixture(scope="session")
def saved(tiny, tmp_path_factory):
    """A model folder, and the predictor as it was before saving."""
    from helpers.predictor.building import train_model

    folder = tmp_path_factory.mktemp("models") / "model"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("helpers.predictor.building.INT8_AGREEMENT", 0)  # a random encoder passes that trial by luck
        return folder, train_model(folder, encoder=tiny, settings={"learning_rate": 3e-3, "max_length": 128})
