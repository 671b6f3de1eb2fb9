"""Rows written one at a time, so that nobody's text turns into a formula. A Decimal is a number that we computed."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from decimal import Decimal
from functools import partial
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from helpers.errors import UserError
from helpers.tables.table import Table, as_text

type Rows = Iterator[list[Any]]  # the header comes first

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
PLAIN_NUMBER = re.compile(r"[+-]([0-9]+([.,][0-9]+)*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
# What XML cannot hold, and an underscore that would be read as the start of Excel's escape for it.
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL = 1_048_576, 16_384, 32_767
OTHER_FORMAT = "Write a .csv, .tsv or .jsonl file instead."


def write_delimited(file: BinaryIO, rows: Rows, separator: str = ",", for_excel: bool = True) -> None:
    if for_excel:
        file.write("\ufeff".encode())  # or Excel takes the accents for Windows-1252
    text = codecs.getwriter("utf-8")(file)
    writer = csv.writer(text, delimiter=separator, lineterminator="\r\n" if for_excel else "\n")
    for row in rows:
        writer.writerow(_defused(as_text(cell)) for cell in row)
        file.flush()  # Python's buffer holds thousands of rows, for which a pipe's reader would wait minutes


def write_json_lines(file: BinaryIO, rows: Rows) -> None:
    header = next(rows)
    for row in rows:
        record = dict(zip(header, row, strict=True))
        file.write(json.dumps(record, ensure_ascii=False, default=_number).encode() + b"\n")


def write_workbook(file: BinaryIO, rows: Rows) -> None:
    book = Workbook(write_only=True)
    with closing(book.create_sheet("scores")) as sheet:
        for number, row in enumerate(rows, 1):
            _check_row(f"Row {number} of the output", row)
            sheet.append([_excel_cell(sheet, cell) for cell in row])
    book.save(file)


WRITERS: dict[str, Callable[[BinaryIO, Rows], None]] = {
    ".csv": write_delimited,
    ".tsv": partial(write_delimited, separator="\t"),
    ".xlsx": write_workbook,
    ".jsonl": write_json_lines,
}


def check_fits_workbook(table: Table) -> None:
    if len(table.rows) >= EXCEL_ROWS:
        raise UserError(
            f"{table.source} has {len(table.rows):,} rows, and a sheet holds {EXCEL_ROWS - 1:,}. {OTHER_FORMAT}"
        )
    _check_row(f"{table.source}, header", table.columns)
    for line, row in table.rows.items():
        _check_row(table.place(line), row)


def _check_row(where: str, row: list[Any]) -> None:
    if len(row) > EXCEL_COLUMNS:
        raise UserError(f"{where}: {len(row):,} columns, and a sheet holds {EXCEL_COLUMNS:,}. {OTHER_FORMAT}")
    # openpyxl would cut the text without a word. Excel counts an emoji as two characters.
    if any(len(_escaped(as_text(cell)).encode("utf-16-le")) > 2 * EXCEL_CELL for cell in row):
        raise UserError(f"{where}: a cell is longer than the {EXCEL_CELL:,} characters of Excel's. {OTHER_FORMAT}")


def _looks_like_formula(text: str) -> bool:
    return text.startswith(FORMULA_STARTS) and not PLAIN_NUMBER.fullmatch(text)


def _defused(text: str) -> str:
    return "'" + text if _looks_like_formula(text) else text


def _escaped(text: str) -> str:
    return NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _number(value: Decimal) -> int | float:
    return int(value) if value.as_tuple().exponent == 0 else float(value)


def _excel_cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, Decimal):
        return _number(value)
    if not (text := as_text(value)):
        return None
    cell = WriteOnlyCell(sheet, _escaped(text))
    cell.data_type = "s"
    if _looks_like_formula(text):
        cell.quotePrefix = True  # so that it stays text when someone edits the cell
    return cell
