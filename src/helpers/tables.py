"""The one place where a file becomes text, or a table of strings, however a spreadsheet or an editor saved it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import charset_normalizer
import pandas as pd

from helpers.errors import UserError

# Strictest first. Few, since a short Spanish text is just as plausible in half a dozen other code pages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = ",;\t|"
NO_SEPARATOR = "\0"  # for a table of one column; `read_text` lets no text with this character through
HEADER_WITHIN = 50  # lines

csv.field_size_limit(2**31 - 1)  # the default refuses a cell of 131,073 characters


def read_text(path: Path | str) -> str:
    """The text of a file, without a byte-order mark and with `\\n` for every kind of line ending."""
    path = Path(path)
    if path.is_dir():
        raise UserError(f"{path} is a folder. Put the file itself at that path, or name a file inside it.")
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"{path} cannot be opened ({error.strerror}). Check its name and permissions.") from None
    # Emoji and odd punctuation look like "mess" to the library, which then ranks "â‚¬" above "€". So it is only
    # asked which encodings fit, and the strictest of those wins.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise UserError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as plain text or CSV in UTF-8.")
    text = str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise UserError(f"{path} is empty. Copy or export it again.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(f"{path}, line {line}: a NUL byte, so this is not plain text. Save it as text or CSV in UTF-8.")
    return text


def read_table(path: Path | str, columns: Sequence[str] = (), hints: Sequence[str] = ()) -> pd.DataFrame:
    """Every cell as a string, indexed by the line on which its row starts. Empty rows are left out.

    `columns` must be in the header. `hints` may be, and help to tell the header from titles above it. Both match
    whatever their case and spacing, and come back spelt as given; other columns keep their names, trimmed.
    """
    lines = io.StringIO(read_text(path)).readlines()
    spelling = {_key(name): name for name in (*hints, *columns)}
    start = _find_header(lines, set(spelling))
    rows = dict(_split_rows(path, lines, start))
    header = [spelling.get(_key(name), name.strip()) for name in rows.pop(start + 1, [])]
    _check_header(f"{path}, line {start + 1}", header, columns)
    if not rows:
        raise UserError(f"{path} has no rows under its header on line {start + 1}. Copy or export it again.")

    # Spreadsheets pad rows with empty cells, so only a missing or a filled extra cell is a fault.
    named = max(position for position, name in enumerate(header, 1) if name)
    for line, row in rows.items():
        if len(row) < named or not _is_blank(row[len(header) :]):
            raise UserError(
                f"{path}, line {line}: the row has {len(row)} cells and the header has {named}. "
                "If the file was cut off, copy it again; if a text holds the separator, put it in double quotes."
            )
    cells = [(row + [""] * (len(header) - len(row)))[: len(header)] for row in rows.values()]
    table = pd.DataFrame(cells, index=pd.Index(list(rows), name="line"), dtype=str)
    names = {at: name or f"column {at + 1}" for at, name in enumerate(header) if name or not _is_blank(table[at])}
    return table[list(names)].rename(columns=names)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().strip('"').strip()).casefold()


def _is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def _find_header(lines: list[str], names: set[str]) -> int:
    """The first line that holds the most of `names` or, if none holds any, the first that is not a title."""
    top = [[_key(cell) for cell in re.split(f"[{SEPARATORS}]", line)] for line in lines[:HEADER_WITHIN]]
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


def _split_rows(path: Path | str, lines: list[str], start: int) -> Iterator[tuple[int, list[str]]]:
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
            if not _is_blank(row):
                yield line, row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {line}: the row cannot be split into cells ({error}). If the file was cut off, copy it "
            'again; otherwise close the double quotes around each text, and write a quote inside it as "".'
        ) from None


def _check_header(where: str, header: list[str], columns: Sequence[str]) -> None:
    # The names found are not shown: in a file without a header they are somebody's comment.
    if missing := [name for name in columns if name not in header]:
        raise UserError(
            f"{where}: the header has no column {', '.join(missing)}. Add or rename it, or check that this is the "
            "right file, with commas, semicolons or tabs between its cells."
        )
    if not header:
        raise UserError(f"{where}: there is no header. Put the names of the columns in the first row.")
    first: dict[str, int] = {}
    for position, name in enumerate(header, 1):
        if name and first.setdefault(name, position) != position:
            raise UserError(f"{where}: columns {first[name]} and {position} have the same name. Rename one of them.")
