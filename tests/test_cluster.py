import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from distributed import LocalCluster
from test_resume import SETTINGS, checkpoints, files_of

from helpers.errors import UserError
from helpers.tools.cluster import train_on_cluster


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with patch.dict(os.environ), LocalCluster(**options) as local:  # Dask sets OMP_NUM_THREADS in this process too
        yield local


def test_results_equal_the_serial_ones_though_a_worker_is_killed(cluster, new_study, tmp_path):
    study = new_study(runs="1,2", seeds=2, settings=SETTINGS)
    jobs = study.pending()
    with ThreadPoolExecutor() as pool:
        training = pool.submit(train_on_cluster, study, jobs, cluster.scheduler_address)
        while len({path.parent for path in checkpoints(study)}) < 2 and not training.done():  # both are at work
            time.sleep(0.005)
        assert not training.done(), training.result()
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        training.result(timeout=300)

    serial = new_study(settings=SETTINGS | {"checkpoint_minutes": 9}, out=tmp_path / "serial")
    assert len(jobs) == 4 and not checkpoints(study)
    for job in jobs:
        assert files_of(study.stored(*job)) == files_of(serial.result(*job))


def test_a_workers_message_reaches_the_user(cluster, new_study):
    study = new_study(runs="1", settings={"learning_rate": 1e30})
    with pytest.raises(UserError, match="no longer finite"):
        train_on_cluster(study, study.pending(), cluster.scheduler_address)


def test_a_scheduler_that_does_not_answer_is_named(new_study, monkeypatch):
    monkeypatch.setattr("helpers.tools.cluster.SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(UserError, match=address):
            train_on_cluster(new_study(), [("1", 1)], address)
