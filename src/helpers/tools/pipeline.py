"""`detoxis study`: check everything, then execute the notebooks through papermill."""

import logging
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import papermill
from nbclient.exceptions import DeadKernelError
from traitlets.config import Config

from helpers.analysis import score_table
from helpers.errors import UserError
from helpers.runs import OPTIONAL_RUNS, RUNS
from helpers.study import Study
from helpers.tools import places
from helpers.tools.files import atomically

# The runs that a notebook is about. It is skipped if none of them is chosen.
RUNS_OF = {"04": {"1"}, "05": {"features", "2"}, "06": {"3"}, "07": {"4"}, "08": {"5"}, "09": {*RUNS, *OPTIONAL_RUNS}}
RUNS_OF |= {"12": {"best"}}
# These cross-validate many models of their own, so they run only if all these runs are chosen.
ALL_OF = {"10": set(RUNS), "11": {"5", "best"}}
OWN_COMMENTS = "13"  # it is about a saved model, and no part of a study


def run_study(study: Study, scheduler: str | None = None) -> None:
    started = time.monotonic()
    print(study.describe(), flush=True)
    jobs = study.pending()
    print(f"Runs to train: {len(jobs)}. Stored already: {len(study.jobs()) - len(jobs)}.", flush=True)
    if jobs and scheduler:
        from helpers.tools.cluster import train_on_cluster

        train_on_cluster(study, jobs, scheduler)
    elif jobs:
        from helpers.tools.estimate import estimate

        print(estimate(study, jobs), flush=True)

    notebooks = notebooks_for(set(study.runs))
    if validating := [notebook.name[:2] for notebook in notebooks if notebook.name[:2] in ALL_OF]:
        print(f"Cross-validations, unless stored, come on top: notebook {' and '.join(validating)}.", flush=True)
    for notebook in notebooks:
        print(f"Notebook {notebook.stem}", flush=True)
        execute(notebook, study)

    table = score_table(study.finished()).round(4).to_string()
    print(f"\n{table}\n{study.caption_of(study.runs)}\n\nDone in {(time.monotonic() - started) / 60:.1f} min.")
    print(f"Notebooks: {study.out / 'notebooks'}\nSummary: {study.store.root / 'summary.csv'}")


def notebooks_for(runs: set[str]) -> list[Path]:
    """In order, but for the overview, which shows what the others found."""
    overview, *others = (path for path in sorted(places.NOTEBOOKS.glob("*.ipynb")) if path.name[:2] < OWN_COMMENTS)
    others = [path for path in others if ALL_OF.get(path.name[:2], runs) <= runs]
    return [*(path for path in others if RUNS_OF.get(path.name[:2], runs) & runs), overview]


def execute(notebook: Path, study: Study) -> None:
    """A notebook that fails leaves its earlier copy as it was. Progress bars reach the terminal through stderr."""
    logging.getLogger("papermill").setLevel(logging.ERROR)
    with atomically(study.out / "notebooks" / notebook.name, drafts=study.out / ".work") as draft, _quiet_interrupt():
        try:
            papermill.execute_notebook(
                notebook,
                draft,
                study.arguments,
                request_save_on_cell_execute=False,
                progress_bar=False,
                stderr_file=sys.stderr,
                config=Config(KernelManager={"transport_encryption": "auto"}),
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == UserError.__name__:
                raise UserError(error.evalue) from None
            raise
        except DeadKernelError:
            raise UserError(
                f"The kernel of {notebook.name} died, perhaps for lack of memory. "
                "Repeat the command to go on from the last checkpoint."
            ) from None


@contextmanager
def _quiet_interrupt() -> Iterator[None]:
    """papermill answers Ctrl-C with pages of tracebacks. Leaving at once is safe, and the kernel follows its parent."""

    def leave(*_: object) -> None:
        os.write(2, b"\nInterrupted. Repeat the command to go on from the last checkpoint.\n")
        os._exit(128 + signal.SIGINT)

    previous = signal.signal(signal.SIGINT, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
