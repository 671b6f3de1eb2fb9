"""A table as it was read, whatever the format, with the line that each row came from."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from helpers.errors import UserError


@dataclass
class Table:
    source: str
    columns: list[str]
    rows: dict[int, list[Any]]  # by line; cells are strings, except that JSON keeps its types
    unit: str = "line"
    notes: list[str] = field(default_factory=list)  # choices made in reading that the user should hear of

    def place(self, line: int) -> str:
        return f"{self.source}, {self.unit} {line}"


def as_text(cell: Any) -> str:
    if cell is None:
        return ""
    return str(cell) if isinstance(cell, str | Decimal) else json.dumps(cell, ensure_ascii=False)


def is_blank(cells: Iterable[str]) -> bool:
    return not any(cell.strip() for cell in cells)


def tabulate(source: str, start: int, header: list[str], rows: dict[int, list[str]], unit: str = "line") -> Table:
    """Check the rows against the header on line `start`, and drop the empty columns that spreadsheets pad them with."""
    table = Table(source, [], {}, unit)
    _check_header(table.place(start), header)
    if not rows:
        raise UserError(f"{source} has no rows under its header on {unit} {start}. Copy or export it again.")

    named = max(position for position, name in enumerate(header, 1) if name)
    for line, row in rows.items():
        if not is_blank(row) and (len(row) < named or not is_blank(row[len(header) :])):
            raise UserError(
                f"{table.place(line)}: the row has {len(row)} cells and the header has {named}. "
                "If the file was cut off, copy it again; if a text holds the separator, put it in double quotes."
            )
    kept = [at for at, name in enumerate(header) if name or not is_blank(_cell(row, at) for row in rows.values())]
    table.columns = [header[at] or free_name(f"column {at + 1}", header) for at in kept]
    table.rows = {line: [_cell(row, at) for at in kept] for line, row in rows.items()}
    return table


def free_name(name: str, taken: Sequence[str]) -> str:
    spellings = [name, *(f"{name}_{number}" for number in range(2, len(taken) + 2))]
    return next(spelling for spelling in spellings if spelling not in taken)


def _cell(row: list[str], at: int) -> str:
    return row[at] if at < len(row) else ""


def _check_header(where: str, header: list[str]) -> None:
    if is_blank(header):
        raise UserError(f"{where}: there is no header. Put the names of the columns in the first row.")
    first: dict[str, int] = {}
    for position, name in enumerate(header, 1):
        if name and first.setdefault(name, position) != position:
            raise UserError(f"{where}: columns {first[name]} and {position} have the same name. Rename one of them.")
