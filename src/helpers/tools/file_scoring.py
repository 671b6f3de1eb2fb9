"""The file side of `detoxis predict`: a user's rows go out again with the model's columns added."""

import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Protocol

import pandas as pd
from tqdm import tqdm

from helpers.errors import UserError
from helpers.tables.comments import read_comments
from helpers.tables.table import Table, free_name
from helpers.tables.writers import WRITERS, Rows, check_fits_workbook, write_delimited
from helpers.tools.files import atomically, writing

CHUNK_ROWS = 256
BAR_AFTER_SECONDS = 2


class Model(Protocol):
    def predict(self, texts: list[str], /) -> pd.DataFrame: ...


def score_file(load: Callable[[], Model], file: str, out: Path | None, column: str | None) -> None:
    """Score the comments in `file` (`-` is standard input) into `out` (None is standard output)."""
    # Loading is slow, so every check comes first.
    if out is not None:
        _check_output(file, out)
    table, texts = read_comments(file, column)
    if out is not None and out.suffix.lower() == ".xlsx":
        check_fits_workbook(table)
    for note in table.notes:
        print(f"Note: {note}", file=sys.stderr)

    model = load()
    with tqdm(total=len(texts), unit=" comments", delay=BAR_AFTER_SECONDS, file=sys.stderr) as bar:
        rows = _scored_rows(model, table, texts, bar.update)
        if out is None:
            _print(rows)
        else:
            # Resolved, so that a link still leads to the output afterwards.
            with atomically(out.resolve()) as draft, draft.open("wb") as handle:
                WRITERS[out.suffix.lower()](handle, rows)


def _check_output(file: str, out: Path) -> None:
    if out.suffix.lower() not in WRITERS:
        raise UserError(f"-o {out}: the suffix chooses the format. End the name in one of {', '.join(WRITERS)}.")
    target = Path(os.path.realpath(out))
    with writing(out):
        with suppress(FileNotFoundError):
            target.stat()  # fails on a loop of links, or on a file in place of a folder
            if not target.is_file():
                raise UserError(f"-o {out} is a folder or a device. Name a file.")
            if _is_input(file, target):
                raise UserError(f"-o {out} is the input itself, which would be lost. Choose another name.")
        tempfile.TemporaryFile(dir=next(filter(Path.exists, target.parents))).close()


def _is_input(file: str, out: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()) if file == "-" else Path(file).stat(), out.stat())
    except OSError:  # reading the input will report it
        return False


def _scored_rows(model: Model, table: Table, texts: list[str], advance: Callable[[int], object]) -> Rows:
    given = iter(table.rows.values())
    for start in range(0, len(texts), CHUNK_ROWS):
        scores = model.predict(texts[start : start + CHUNK_ROWS])
        if start == 0:
            yield _header(table.columns, [str(name) for name in scores.columns])
        for values in scores.itertuples(index=False, name=None):
            yield [*next(given), *map(_cell, values)]
        advance(len(scores))


def _header(given: list[str], added: list[str]) -> list[str]:
    header = given + added
    for at, name in enumerate(given):
        if name in added:
            header[at] = free_name(f"{name}_input", header)
    return header


def _cell(value: Any) -> Decimal | str | bool | None:
    if pd.isna(value):
        return None
    if pd.api.types.is_bool(value):
        return bool(value)
    if isinstance(value, Integral):
        return Decimal(int(value))
    return Decimal(f"{value:.4f}") if isinstance(value, Real) else str(value)


def _print(rows: Rows) -> None:
    with writing("standard output"):
        try:
            write_delimited(sys.stdout.buffer, rows, for_excel=False)
        except OSError as error:
            # Python flushes once more as it exits, and would complain again.
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):  # a reader such as `head` has seen enough
                raise
