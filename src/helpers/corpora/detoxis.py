"""Read the DETOXIS comments and their 15 labels."""

from pathlib import Path

import pandas as pd

from helpers.corpora.catalogue import find, missing
from helpers.corpora.labels import number_labels
from helpers.errors import UserError
from helpers.runs import DETOXIS, FEATURE_NAMES, TOXICITY
from helpers.tables import read_table

IDS = ["comment_id", "thread_id", "reply_to"]
LABELS = [task.name for task in DETOXIS]

# The files that can serve as each part, best first.
PARTS = {
    "train": ("train.csv", "DATASET_DETOXIS.csv"),
    "test": ("test.csv", "test_gold.csv"),
    "gold": ("test_gold.csv", "test.csv"),
}


def has_detoxis(folder: Path | str, part: str) -> bool:
    return _locate(folder, part) is not None


def read_detoxis(folder: Path | str, part: str) -> pd.DataFrame:
    """The `train` comments with labels, the `test` comments without, or `gold`: the test comments with labels."""
    path = _locate(folder, part)
    if path is None:
        raise missing(folder, "detoxis", PARTS[part][0])
    comments = _read(path, labelled=part != "test")
    if part == "gold" and (test := _locate(folder, "test")) and test != path:
        comments = _in_order_of(test, comments, path)
    return comments.reset_index(drop=True)


def read_detoxis_file(path: Path | str, labelled: bool) -> pd.DataFrame:
    """A row per comment, in file order. An empty feature label is -1."""
    return _read(Path(path), labelled).reset_index(drop=True)


def _locate(folder: Path | str, part: str) -> Path | None:
    if part not in PARTS:
        raise UserError(f"DETOXIS has no part named {part!r}. Choose from {', '.join(PARTS)}.")
    path = next(iter(find(folder, "detoxis", *PARTS[part])), None)
    if path and part == "gold" and path.name == "test.csv" and not _has_labels(path):
        return None
    return path


def _has_labels(path: Path) -> bool:
    table = read_table(path, IDS, hints=LABELS)
    return TOXICITY.name in table and bool(table[TOXICITY.name].str.strip().ne("").any())


def _read(path: Path, labelled: bool) -> pd.DataFrame:
    table = read_table(path, [*IDS, "comment", *(LABELS if labelled else [])])
    comments = pd.DataFrame({name: table[name].str.strip() for name in IDS})
    _check_ids(path, comments)
    if (table["comment"].str.strip() == "").all():
        raise UserError(f"{path} has no text in its comment column. Copy the original file again.")
    comments["article"] = comments["comment_id"].str.replace("_.*", "", regex=True)
    comments["comment"] = table["comment"]
    for task in DETOXIS if labelled else ():
        comments[task.name] = number_labels(path, table[task.name], task, may_be_empty=task.name in FEATURE_NAMES)
    return comments


def _check_ids(path: Path, comments: pd.DataFrame) -> None:
    ids = comments["comment_id"]
    faults = {
        # Validation holds out articles and intervals resample threads, so neither may be unknown.
        "comment_id is not of the form ARTICLE_NUMBER, like 3_014": ~ids.str.fullmatch(r"[^_\s]+_\S+"),
        "thread_id is empty": comments["thread_id"] == "",
    }
    for fault, rows in faults.items():
        if rows.any():
            raise UserError(f"{path}, line {rows.idxmax()}: {fault}. Correct it, or copy the original file again.")
    if ids.duplicated().any():
        line = ids.duplicated().idxmax()
        first = (ids == ids[line]).idxmax()
        raise UserError(f"{path}, line {line}: comment_id repeats that of line {first}. Remove or renumber one row.")


def _in_order_of(test_path: Path, gold: pd.DataFrame, gold_path: Path) -> pd.DataFrame:
    """Submissions are matched to labels by position, so the labels must follow the order of the test file."""
    test_ids, gold_ids = _read(test_path, labelled=False)["comment_id"], gold["comment_id"]
    for path, unmatched, other in (
        (test_path, ~test_ids.isin(gold_ids), gold_path),
        (gold_path, ~gold_ids.isin(test_ids), test_path),
    ):
        if unmatched.any():
            raise UserError(
                f"{path}, line {unmatched.idxmax()}: this comment_id is not in {other}. "
                "The two files must hold the same comments; copy both again."
            )
    return gold.set_index("comment_id").loc[test_ids].reset_index()
