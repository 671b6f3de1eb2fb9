"""Which of a file's first rows, if any, is the header of a table of comments."""

import re
from dataclasses import dataclass

from helpers.tables.columns import is_named

MAX_TITLES = 3  # above a header that has only its place to show for it


@dataclass
class Candidate:
    cells: list[str]
    aligned: bool = True  # nearly all rows below have as many cells
    prose: bool = False  # its commas may be a sentence's

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def wide(self) -> bool:
        return any(cell.strip() for cell in self.cells[1:])

    def names(self, column: str | None) -> bool:
        return any(is_named(cell, column) for cell in self.filled)


def find_header(top: list[Candidate], column: str | None, surely_table: bool) -> int | None:
    """The header's position in `top`, or None for plain lines. Unless `surely_table`, a table has to prove itself."""
    filled = [at for at, row in enumerate(top) if row.filled]
    named = [at for at in filled if top[at].names(None) or top[at].names(column)]
    opening = _opening(top)
    alone = [at for at in named if not top[at].wide and at in (opening if surely_table else opening[:1])]

    # Several columns, one with a name that we know. Of two such rows, one with a single cell is a title.
    commas_separate = surely_table and not alone
    headers = [
        at
        for at in named
        if top[at].wide and (top[at].aligned or not top[at].prose or commas_separate) and not _is_data(top, at)
    ]
    if headers:
        return min(headers, key=lambda at: len(top[at].filled) == 1)

    # Several columns with other names, so that the user is asked which one to score.
    for titles, at in enumerate(opening):
        if top[at].wide and top[at].aligned and not top[at].prose and len(filled) > 2 * titles:
            return at

    if alone:
        return alone[0]
    return next(iter(filled), 0) if surely_table else None


def doubtful_header(top: list[Candidate]) -> int | None:
    """Among plain lines, an early one that could also be a header under a title."""
    under_a_title = _opening(top)[1:]
    return next((at for at in under_a_title if top[at].names(None) and all(map(reads_as_name, top[at].filled))), None)


def reads_as_name(cell: str) -> bool:
    return len(cell.split()) <= 3 and bool(re.fullmatch(r"[^\W\d][\w -]*", cell))


def _opening(top: list[Candidate]) -> list[int]:
    """The first filled rows: those that may be titles, and the one under them."""
    return [at for at, row in enumerate(top) if row.filled][: MAX_TITLES + 1]


def _is_data(top: list[Candidate], at: int) -> bool:
    """Whether the row only happens to hold a word such as "texto": it starts with a number, or lies under a header."""
    if top[at].filled[0].isdigit():
        return True
    for above in reversed(top[:at]):
        if not above.filled:
            break
        is_preamble = above.prose or any(re.search(r"^[\d#]|:$", cell) for cell in above.filled)  # Date:,2021-03-01
        if above.wide and len(above.filled) >= len(top[at].filled) and not is_preamble:
            return True
    return False
