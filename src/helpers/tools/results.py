"""A finished run as it lies on disk, and the summary of all of them."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.decisions import Decisions
from helpers.metrics import METRICS
from helpers.runs import ALL_RUNS
from helpers.submissions import read_submission
from helpers.tools.files import atomically
from helpers.tools.store import RECORD, Stored

SUMMARY_COLUMNS = ["profile", "encoder", "run", "seed", "split", *METRICS, "predictions"]


class Result(Stored):
    """One run with one seed."""

    @property
    def run(self) -> str:
        return self.record["recipe"]["run"]

    @property
    def seed(self) -> int:
        return self.record["recipe"]["seed"]

    @property
    def split(self) -> str:
        return self.record["settings"]["split"]

    @property
    def scores(self) -> dict[str, float]:
        return {name: np.nan if value is None else value for name, value in self.record["scores"].items()}

    @property
    def submission(self) -> Path:
        """The folder of the official files: for the test set wherever there was one, even without its labels."""
        return self.folder / ("test" if (self.folder / "test").exists() else self.split)

    def answers(self, subtask: int) -> np.ndarray:
        """For each scored comment: toxic or not (subtask 1), or the level (subtask 2)."""
        return read_submission(self.folder / self.split / f"subtask{subtask}.tsv")

    def probabilities(self, part: str | None = None) -> pd.DataFrame:
        """Of the scored comments, or of a probe."""
        return read_probabilities(self.folder / (part or self.split))

    def losses(self) -> pd.DataFrame:
        return pd.read_csv(self.folder / "losses.csv", index_col="epoch")

    def row(self) -> dict[str, Any]:
        recipe = self.record["recipe"]
        return {name: recipe[name] for name in SUMMARY_COLUMNS[:4]} | {"split": self.split} | self.scores


class OutOfFold(Stored):
    """One cross-validation with one seed."""

    def probabilities(self) -> pd.DataFrame:
        return read_probabilities(self.folder)

    def answers(self, subtask: int) -> np.ndarray:
        """The most probable label of each training comment."""
        return Decisions(self.probabilities()).answers(subtask)


def write_probabilities(folder: Path, table: pd.DataFrame) -> None:
    table.to_csv(folder / "probabilities.csv", float_format="%.4f", lineterminator="\n")


def read_probabilities(folder: Path) -> pd.DataFrame:
    return pd.read_csv(folder / "probabilities.csv", dtype={"comment_id": str}).set_index("comment_id")


def write_summary(root: Path) -> None:
    """The records are the truth: summary.csv is made from them afresh, so it cannot lose a run."""
    results = [Result(path.parent) for path in root.glob(f"runs/*/*/{RECORD}")]
    if not results:
        return
    order = {name: position for position, name in enumerate(ALL_RUNS)}
    results.sort(key=lambda result: (order.get(result.run, len(order)), result.seed, result.record["finished"]))
    rows = [result.row() | {"predictions": result.submission.relative_to(root).as_posix()} for result in results]
    summary = pd.DataFrame(rows, columns=SUMMARY_COLUMNS).sort_values(["profile", "encoder"], kind="stable")
    with atomically(root / "summary.csv") as draft:
        summary.to_csv(draft, index=False, lineterminator="\n")
