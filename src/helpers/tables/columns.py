"""Finding a column by its name."""

import re
import unicodedata

from helpers.errors import UserError

WORD = "(comment|comentario|text|texto|tweet|tuit|message|mensaje)s?"
TEXT_COLUMN = re.compile(f"(full)?{WORD}((del?|delos)?{WORD})?(completo)?")  # also comment_text, Texto del tuit
LISTED = 30  # columns in a message


def is_named(name: str, column: str | None) -> bool:
    """Whether a cell is the name that the user asked for or, if there is none, a usual one for comments."""
    return bool(TEXT_COLUMN.fullmatch(name_key(name))) if column is None else name_key(name) == name_key(column)


def find_column(source: str, names: list[str], column: str | None) -> int:
    if column is None:
        matches = [name for name in names if len(names) == 1 or is_named(name, None)]
    else:
        matches = [column] if column in names else [name for name in names if is_named(name, column)]
    if len(matches) == 1:
        return names.index(matches[0])

    if matches:
        problem = f"the comments could be in any of {listing(matches)}"
    else:
        problem = "no column is named as comments usually are" if column is None else f"there is no column {column!r}"
    raise UserError(
        f"{source}: {problem}. The columns are {listing(names)}. Choose one with --column NAME."
        + ("" if matches else " If the file has no header, add a first row that calls the texts 'comment'.")
    )


def listing(names: list[str]) -> str:
    shown = ", ".join(repr(name if len(name) <= 60 else name[:57] + "...") for name in names[:LISTED])
    return shown + (f" and {len(names) - LISTED} more" if len(names) > LISTED else "")


def name_key(name: str) -> str:
    """A name without its case, accents, spacing and the marks that forms put around it."""
    return re.sub(r"[\s_.:*\"\u0300-\u036f\u200b-]", "", unicodedata.normalize("NFKD", name).casefold())
