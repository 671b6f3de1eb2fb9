"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from helpers.errors import UserError
from helpers.tables.columns import name_key
from helpers.tables.table import is_blank, tabulate
from helpers.tables.text import read_text

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\0"  # for a table of one column; `read_text` lets no text with this character through
HEADER_WITHIN = 50  # lines

csv.field_size_limit(2**31 - 1)  # the default refuses a cell of 131,073 characters


def read_table(path: Path | str, columns: Sequence[str] = (), hints: Sequence[str] = ()) -> pd.DataFrame:
    """Every cell as a string, indexed by the line on which its row starts. Empty rows are left out.

    `columns` must be in the header. `hints` may be, and help to tell the header from titles above it. Both match
    whatever their case, accents and spacing, and come back spelt as given; other columns keep their names, trimmed.
    """
    lines = io.StringIO(read_text(path)).readlines()
    spelling = {name_key(name): name for name in (*hints, *columns)}
    start = _find_header(lines, set(spelling))
    rows = {line: row for line, row in split_rows(path, lines, start) if not is_blank(row)}
    header = [spelling.get(name_key(name), name.strip()) for name in rows.pop(start + 1, [])]
    # The names found are not shown: in a file without a header they are somebody's comment.
    if missing := [name for name in columns if name not in header]:
        raise UserError(
            f"{path}, line {start + 1}: the header has no column {', '.join(missing)}. Add or rename it, or check "
            "that this is the right file, with commas, semicolons or tabs between its cells."
        )
    table = tabulate(str(path), start + 1, header, rows)
    index = pd.Index(list(table.rows), name="line")
    return pd.DataFrame(list(table.rows.values()), index=index, columns=table.columns, dtype=str)


def split_rows(path: Path | str, lines: list[str], start: int) -> Iterator[tuple[int, list[str]]]:
    """The rows from the header on, each with its first line's number."""
    line = start + 1
    try:
        separator, spaced = NO_SEPARATOR, False
        # Only the header is sniffed: the punctuation of comments misleads the sniffer.
        if set(SEPARATORS) & set(re.sub('"[^"]*"', "", lines[start])):
            dialect = csv.Sniffer().sniff(lines[start], SEPARATORS)
            separator, spaced = dialect.delimiter, dialect.skipinitialspace
        reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=spaced, strict=True)
        for row in reader:
            yield line, row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {line}: the row cannot be split into cells ({error}). If the file was cut off, copy it "
            'again; otherwise close the double quotes around each text, and write a quote inside it as "".'
        ) from None


def _find_header(lines: list[str], names: set[str]) -> int:
    """The first line that holds the most of `names` or, if none holds any, the first that is not a title."""
    top = [[name_key(cell) for cell in re.split(f"[{SEPARATORS}]", line)] for line in lines[:HEADER_WITHIN]]
    found = [len(names.intersection(cells)) for cells in top]
    if max(found):
        return found.index(max(found))
    filled = [sum(map(bool, cells)) for cells in top]
    for at, (cells, count, below) in enumerate(zip(top, filled, [*filled[1:], 1], strict=True)):
        # A title is a lone cell, padded to the table's width, set off by an empty row or marked with #.
        is_title = count == 1 and max(filled) > 1 and (len(cells) > 1 or not below or cells[0].startswith("#"))
        if count and not is_title:
            return at
    return 0
