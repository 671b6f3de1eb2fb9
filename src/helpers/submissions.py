"""The official submission format: a line `index<TAB>label` per comment, counted from 0, with no header."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import UserError
from helpers.metrics import LEVELS, checked_levels, score
from helpers.tables import read_text

SEPARATORS = "\t;|,"
NUMBER = re.compile(r"\d+([.,]\d+)?([eE][+-]?\d+)?")  # pandas, spreadsheets and NumPy save 2 as 2.0, 2,00 or 2e+00


def write_submission(path: str | Path, labels: ArrayLike) -> None:
    lines = [f"{index}\t{label}" for index, label in enumerate(checked_levels(labels, "predicted"))]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    # Like the organisers' writer, this ends the last line without a newline.
    Path(path).write_text("\n".join(lines), encoding="ascii", newline="\n")


def read_submission(path: str | Path) -> np.ndarray:
    """The labels in the order of their indices, which must count from 0 with no gap and no repeat."""
    labels: dict[int, int] = {}
    line_of: dict[int, int] = {}
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if fields := _split(line):
            index, label = _parse(fields, where=f"{path}, line {number}")
            if index in labels:
                raise UserError(
                    f"{path}, line {number}: index {index} is already on line {line_of[index]}. "
                    "Give each comment one line."
                )
            labels[index], line_of[index] = label, number
    if not labels:
        raise UserError(f"{path} is empty. Write a line `index<TAB>label` for each comment.")
    for expected, index in enumerate(sorted(labels)):
        if index != expected:
            raise UserError(
                f"{path}, line {line_of[index]}: found index {index}, but index {expected} is missing. "
                "Number the comments by their position in the test file, from 0 and with no gaps."
            )
    return np.array([labels[index] for index in range(len(labels))])


def evaluate(gold_path: str | Path, predictions_path: str | Path) -> dict[str, float]:
    """The five metrics of a submission, against another such file or a labelled DETOXIS CSV."""
    gold, predicted = _read_gold(gold_path), read_submission(predictions_path)
    if len(gold) != len(predicted):
        fault = "missing" if len(predicted) < len(gold) else "not in the gold"
        raise UserError(
            f"{predictions_path} has {len(predicted)} lines of labels, but {gold_path} has {len(gold)} comments: "
            f"from index {min(len(gold), len(predicted))} on they are {fault}. Give one line per gold comment."
        )
    return score(gold, predicted)


def _read_gold(path: str | Path) -> np.ndarray:
    # The content decides, since a submission may well be saved as .csv. Only a corpus has a `comment` column.
    if "comment" not in read_text(path).lower():
        return read_submission(path)
    from helpers.corpora import read_detoxis_file  # only now: official files do not need the corpus readers

    return read_detoxis_file(path, labelled=True)["toxicity_level"].to_numpy()


def _split(line: str) -> list[str]:
    """The line's non-empty fields, whichever separator and quotes it was saved with."""
    separator = next((mark for mark in SEPARATORS if mark in line.strip()), None)
    fields = (field.strip().strip("\"'").strip() for field in line.split(separator))
    return [field for field in fields if field]


def _parse(fields: list[str], where: str) -> tuple[int, int]:
    if len(fields) != 2:
        raise UserError(f"{where}: expected 2 fields, found {len(fields)}. Write every line as `index<TAB>label`.")
    index, label = map(_whole_number, fields)
    if index is None and label is None:
        raise UserError(f"{where}: this looks like a header. Remove it, and keep only `index<TAB>label` lines.")
    if index is None:
        raise UserError(f"{where}: the index is {fields[0][:40]!r}. Use the comment's position, counted from 0.")
    if label is None or label >= len(LEVELS):
        raise UserError(f"{where}: the label is {fields[1][:40]!r}. Use 0, 1, 2 or 3.")
    return index, label


def _whole_number(field: str) -> int | None:
    if NUMBER.fullmatch(field) and (value := float(field.replace(",", "."))).is_integer():
        return int(value)
    return None
