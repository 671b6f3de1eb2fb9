"""Whatever interrupts a study, repeating it ends with the very same predictions."""

import json
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from helpers.errors import UserError
from helpers.tools.checkpoints import CheckpointFile

# A checkpoint after every step makes it likely that a kill lands in the middle of writing one.
SETTINGS = {"epochs": 2, "dropout": 0.1, "learning_rate": 0.001, "max_length": 32, "checkpoint_minutes": 0}
TRAIN = """import json, sys
from helpers.study import Study
print(Study(**json.loads(sys.argv[1])).result("1", 1).computed_now)"""


@pytest.fixture(autouse=True)
def ctrl_c_reaches_children():
    """A test run that was started in the background ignores Ctrl-C, and its children would inherit that."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def start(study):
    command = [sys.executable, "-c", TRAIN, json.dumps(study.arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def checkpoints(study, pattern="model*.pt"):
    return list((study.out / ".work").glob(f"*/checkpoints/{pattern}"))


def files_of(result):
    return {path.name: path.read_bytes() for path in result.folder.rglob("*.?sv")}


@pytest.fixture
def undisturbed(new_study, tmp_path):
    files = files_of(new_study(settings=SETTINGS | {"checkpoint_minutes": 9}, out=tmp_path / "other").result("1", 1))
    assert len(files) == 4
    return files


@pytest.mark.parametrize(("stop", "model"), [(signal.SIGKILL, "model0.pt"), (signal.SIGINT, "model1.pt")])
def test_a_killed_run_goes_on_to_the_same_predictions(new_study, undisturbed, capsys, stop, model):
    study = new_study(settings=SETTINGS)
    with start(study) as process:
        while not checkpoints(study, model) and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(stop)
    assert process.returncode != 0 and not (study.out / "summary.csv").exists()

    assert files_of(study.result("1", 1)) == undisturbed
    assert "Resuming from the checkpoint" in capsys.readouterr().err
    assert [path for path in (study.out / ".work").iterdir() if path.suffix != ".lock"] == []


def test_ctrl_c_ends_the_command_with_a_message_and_frees_the_run(new_study, tiny, capsys):
    study = new_study(settings={"epochs": 12, "max_length": 16})
    command = [Path(sys.executable).with_name("detoxis"), "study", "--encoder", tiny, "--out", study.out]
    command += ["--runs", "1", "--set", "epochs=12", "--set", "max_length=16"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        while not checkpoints(study) and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        printed = process.communicate()[1]
    assert process.returncode == 130 and "Repeat the command" in printed and "Traceback" not in printed
    study.result("1", 1)
    assert "Resuming" in capsys.readouterr().err


def test_resumed_weights_are_identical_to_the_bit(new_study, tmp_path):
    class Interrupted(CheckpointFile):
        def save(self, state):
            super().save(state)
            if len(state["history"]["losses"]) == 30:
                raise KeyboardInterrupt

    study = new_study(settings=SETTINGS)
    experiment, (tasks,) = study.experiment("5", seed=1), study.run_named("5").models
    with pytest.raises(KeyboardInterrupt):
        experiment.train(tasks, Interrupted(tmp_path / "model.pt", minutes=0))
    resumed, _ = experiment.train(tasks, CheckpointFile(tmp_path / "model.pt", minutes=9))
    straight, _ = experiment.train(tasks)
    assert all(weight.equal(straight.get_parameter(name)) for name, weight in resumed.named_parameters())


def test_a_full_disk_gives_a_message_and_spares_the_last_checkpoint(new_study, undisturbed, monkeypatch, capsys):
    study, save, limits = new_study(settings=SETTINGS), CheckpointFile.save, resource.getrlimit(resource.RLIMIT_FSIZE)

    def save_until_full(checkpoint, state):
        if len(state["history"]["losses"]) == 10:  # from here on, the system refuses to let a file grow
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
        try:
            save(checkpoint, state)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with monkeypatch.context() as patch, pytest.raises(UserError, match="Could not write.*model0.pt"):
        patch.setattr(CheckpointFile, "save", save_until_full)
        study.result("1", 1)
    assert files_of(study.result("1", 1)) == undisturbed
    assert "at step 9." in capsys.readouterr().err


def test_a_stop_just_after_storing_a_run_is_tidied_up(new_study, monkeypatch):
    def stop(root):
        raise KeyboardInterrupt

    study = new_study()
    monkeypatch.setattr(study.store, "on_change", stop)
    with pytest.raises(KeyboardInterrupt):
        study.result("1", 1)
    assert checkpoints(study)
    assert not new_study().result("1", 1).computed_now
    assert (study.out / "summary.csv").exists() and not checkpoints(study)


def test_two_processes_in_one_folder_train_a_run_once(new_study, undisturbed):
    study = new_study(settings=SETTINGS)
    processes = [start(study), start(study)]
    assert sorted(process.communicate()[0].strip() for process in processes) == ["False", "True"]
    assert len((study.out / "summary.csv").read_text().splitlines()) == 2
    assert files_of(study.result("1", 1)) == undisturbed
