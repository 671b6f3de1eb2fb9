"""Train runs on a Dask cluster whose workers see the same data, encoder and output folders as this machine."""

from typing import Any

import torch

from helpers.errors import UserError
from helpers.study import Study

SECONDS_TO_CONNECT = 15


def train_on_cluster(study: Study, jobs: list[tuple[str, int]], scheduler: str) -> None:
    """Dask gives a dead worker's job to another, which goes on from the checkpoint in the shared folder."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise UserError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=SECONDS_TO_CONNECT)
    except OSError, ValueError:
        raise UserError(f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`.") from None

    with client:
        print(f"Sending {len(jobs)} jobs to {scheduler}. Workers now: {len(client.nthreads())}.", flush=True)
        # The folder is named outright, or a worker would look for the default one under its own directory.
        arguments = study.arguments | {"data": str(study.datasets.folder)}
        futures = {client.submit(train, arguments, *job, torch.get_num_threads(), pure=False): job for job in jobs}
        failures = []
        for done, future in enumerate(as_completed(futures), start=1):
            name = "Run {}, seed {}".format(*futures[future])
            try:
                future.result()
                print(f"{name}: finished ({done} of {len(jobs)})", flush=True)
            except UserError as error:  # the other jobs are still worth finishing
                failures.append(str(error))
            except KilledWorker:
                failures.append(f"{name} lost its worker again and again. Check the workers' memory, then repeat.")
    if failures:
        raise UserError("\n".join(dict.fromkeys(failures)))
    if study.pending():
        raise UserError(f"The workers' results are not in {study.out}. Use folders that all the machines share.")


def train(arguments: dict[str, Any], run: str, seed: int, threads: int) -> None:
    from dask.system import CPU_COUNT

    # The number of threads decides the order of some sums. With a serial run's number, the results are the same.
    torch.set_num_threads(min(threads, CPU_COUNT))
    Study(**arguments).result(run, seed)
