"""A user's file of comments, in whichever format it comes."""

import io
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pandas as pd

from helpers import limits
from helpers.errors import UserError
from helpers.tables.columns import find_column, is_named, listing
from helpers.tables.delimited import HEADER_WITHIN, split_rows
from helpers.tables.header import Candidate, doubtful_header, find_header, reads_as_name
from helpers.tables.json_lines import read_json_lines
from helpers.tables.table import Table, as_text, is_blank, tabulate
from helpers.tables.text import STANDARD_INPUT, decode, read_bytes
from helpers.tables.workbook import Sheet, read_sheets

ZIP, OLD_OFFICE, PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-"
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
FENCE = re.compile(r"\s*```\w* *\n")
ROWS_COMPARED = 20  # with a line that may be their header
LONGEST_HEADER = 10_000  # characters; the sniffer is slow on more


def read_comments(file: str, column: str | None = None) -> tuple[Table, list[str]]:
    """The table in a file, or on standard input for `-`, and the comment in each of its rows."""
    table = _read(file, column)
    at = find_column(table.source, table.columns, column)
    texts = []
    for line, row in table.rows.items():
        if isinstance(row[at], dict | list):
            raise UserError(
                f"{table.place(line)}: {table.columns[at]!r} holds a list or an object, not a text. Put the text "
                "itself there, or choose another key with --column NAME."
            )
        texts.append(as_text(row[at]))
        if len(texts[-1]) > limits.MAX_COMMENT_CHARACTERS:
            raise UserError(
                f"{table.place(line)}: the comment has {len(texts[-1]):,} characters, and the limit is "
                f"{limits.MAX_COMMENT_CHARACTERS:,}. Shorten or split it, or look there for a stray double quote."
            )
    return table, texts


def read_columns(path: Path, names: list[str]) -> pd.DataFrame:
    """These columns of a file in any format, as strings indexed by line. The first is the text's."""
    table, cells = _read(str(path), names[0]), {}
    for name in names:
        found = [at for at, column in enumerate(table.columns) if is_named(column, name)]
        if len(found) != 1:
            raise UserError(f"{table.source} needs one column {name}. Its columns are {listing(table.columns)}.")
        cells[name] = [as_text(row[found[0]]) for row in table.rows.values()]
    return pd.DataFrame(cells, index=list(table.rows), dtype=str)


def _read(file: str, column: str | None) -> Table:
    source, suffix = STANDARD_INPUT if file == "-" else file, Path(file).suffix.lower()
    data = read_bytes(None if file == "-" else Path(file))
    if data.startswith(ZIP):
        return _from_sheets(source, read_sheets(source, data), column)
    if data.startswith(OLD_OFFICE):
        raise UserError(f"{source} is an old .xls workbook, or has a password. Save it as .xlsx or CSV, without one.")
    if data.startswith(PDF) or suffix in (".xls", ".xlsx") and data.lstrip().startswith(b"<"):
        raise UserError(f"{source} is a PDF or a web page, not a table. Save its comments as .xlsx or CSV.")

    text = decode(source, data)
    lines = io.StringIO(text).readlines()
    if FENCE.match(text):  # as plain lines, the fences and the header would be scored as comments
        raise UserError(f"{source} starts with ```, as a block copied from Markdown does. Remove both lines of ```.")
    surely_table = suffix in TABLE_SUFFIXES or text.startswith("sep=")
    # JSON under a stray first line is refused as JSON, not scored as plain lines.
    if (
        suffix in JSON_SUFFIXES
        or JSON_START.match(text)
        or (not surely_table and JSON_START.match(text, len(lines[0])))
    ):
        return read_json_lines(source, lines)
    top = [_candidate(lines[at : at + 10 * ROWS_COMPARED]) for at in range(min(len(lines), HEADER_WITHIN))]
    start = find_header(top, column, surely_table)
    if start is not None:
        return _from_rows(source, dict(split_rows(source, lines, start)), column, titled=not is_blank(lines[:start]))
    if (at := doubtful_header(top)) is not None:
        raise UserError(
            f"{source}, line {at + 1}: {lines[at].strip()!r} may be a header or a comment. If it is the header, remove "
            "the lines above it. If every line is a comment, add a first line that says 'comment'."
        )
    while not lines[-1].strip():
        lines.pop()
    return Table(source, ["comment"], {line: [text.removesuffix("\n")] for line, text in enumerate(lines, 1)})


def _candidate(lines: list[str]) -> Candidate:
    """What the first of these lines would be like as a header."""
    rows: list[list[str]] = []
    if lines[0].strip() and len(lines[0]) <= LONGEST_HEADER:
        with suppress(UserError):  # a title or a plain line need not be valid CSV
            for _, row in islice(split_rows("", lines, 0), ROWS_COMPARED + 1):
                rows.append(row)
    if not rows:
        return Candidate([lines[0]], aligned=False)
    alike = [len(row) == len(rows[0]) for row in rows[1:] if not is_blank(row)]
    prose = re.search(r"[,;] |\d,\d", re.sub('"[^"]*"', "", lines[0])) and "\t" not in lines[0]
    return Candidate(rows[0], aligned=sum(alike) > 0.75 * len(alike), prose=bool(prose))


def _from_sheets(source: str, sheets: list[Sheet], column: str | None) -> Table:
    if not sheets:
        raise UserError(f"{source} is empty. Copy or export it again.")
    starts = {
        sheet.name: find_header([Candidate(row) for row in sheet.rows[:HEADER_WITHIN]], column, surely_table=True) or 0
        for sheet in sheets
    }
    fitting = [
        sheet
        for sheet in sheets
        if len(sheets) == 1 or any(is_named(name, column) for name in sheet.rows[starts[sheet.name]])
    ]
    if len(fitting) != 1:
        raise UserError(
            f"{source}: the comments could be in any of the sheets {listing([s.name for s in fitting or sheets])}. "
            "Save the one to score as a file of its own, or name a column that only it has with --column NAME."
        )
    sheet, start = fitting[0], starts[fitting[0].name]
    rows = dict(enumerate(sheet.rows[start:], start + 1))
    titled = not all(map(is_blank, sheet.rows[:start]))
    table = _from_rows(f"{source}, sheet {sheet.name!r}", rows, column, titled, unit="row")
    if len(sheets) > 1:
        table.notes.append(f"{table.source} is scored, as the only sheet with a column of comments.")
    if sheet.unresolved:
        table.notes.append(
            f"{table.source}: formulas with no result are read as typed ({listing(sheet.unresolved)}). "
            "If they should be calculated, open and save the workbook in a spreadsheet."
        )
    return table


def _from_rows(source: str, rows: dict[int, list[str]], column: str | None, titled: bool, unit: str = "line") -> Table:
    """The table whose header is the first of `rows`."""
    start = min(rows)
    header = [name.strip() for name in rows.pop(start)]
    names = [name for name in header if name]
    where = f"{source}, {unit} {start}"
    if names and column is None:
        find_column(where, names, None)  # now, or a missing header would be reported as uneven rows

    # In a single column an empty row is an empty comment; among several it is spacing.
    single = len(header) == 1
    while single and rows and rows[last := next(reversed(rows))] != [""] and is_blank(rows[last]):
        del rows[last]
    table = tabulate(source, start, header, {n: row for n, row in rows.items() if single or not is_blank(row)}, unit)

    if unit == "line" and table.columns[-1] not in names:
        table.notes.append(
            f"{where}: {table.columns[-1]!r} has cells but no name. If they are the ends of comments that hold the "
            "separator, put those comments in double quotes."
        )
    if len(names) == 1 and column is None and not is_named(names[0], None):
        advice = "If it is a comment, add a first row that says 'comment'"
        if not reads_as_name(names[0]):
            raise UserError(
                f"{where}: {listing(names)} may be a header or a comment. {advice}; if it is the header, give it to "
                "--column."
            )
        table.notes.append(f"{where}: {names[0]!r} is taken for the header. {advice}.")
    elif single and titled:
        table.notes.append(f"{where} is taken for the header, and what is above it for titles, which are not scored.")
    return table
