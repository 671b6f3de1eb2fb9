"""Turn a column of written labels into class numbers."""

from pathlib import Path

import pandas as pd

from helpers.errors import UserError
from helpers.runs import NO_LABEL, Task


def spelt_alike(cells: pd.Series) -> pd.Series:
    plain = cells.str.normalize("NFKC").str.strip().str.casefold().str.removesuffix(".")
    # pandas and spreadsheets write a column of whole numbers back as 1.0 or 1,00.
    return plain.str.replace(r"^(\d)[.,]0+$", r"\1", regex=True)


def number_labels(path: Path, cells: pd.Series, task: Task, may_be_empty: bool = False) -> pd.Series:
    """Each cell's position in `task.labels`. `cells` is indexed by line and named after its column."""
    numbers = {label: number for number, label in enumerate(spelt_alike(pd.Series(task.labels, dtype=str)))}
    if may_be_empty:
        numbers[""] = NO_LABEL
    labels = spelt_alike(cells).map(numbers)
    if labels.isna().any():
        # The cell is not shown: in a row whose cells have slipped it is somebody's comment.
        raise UserError(
            f"{path}, line {labels.isna().idxmax()}: {cells.name} is empty or not one of {', '.join(task.labels)}. "
            "Correct it, or copy the original file again."
        )
    return labels.astype("int64")
