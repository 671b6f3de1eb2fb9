"""Undo a fault in the makers' own EmoEvent test.tsv.

One cell of it has swallowed the 30 rows that follow, while the emotion column kept all its rows. Read as it stands,
every later tweet gets the emotion of the tweet 30 places before it, and the last 30 emotions have no tweet.
"""

import re
from pathlib import Path

import pandas as pd

from helpers.errors import UserError

# What lies between two tweets in that cell: the first one's `offensive`, then the next one's `id` and `event`.
SEAM = re.compile(r" (?:NO|OFF) [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} \w+ ")


def unmerge_rows(path: Path, cells: pd.Series) -> tuple[pd.Series, int]:
    """The tweets, each back on the line of its emotion, and how many were recovered."""
    tweets = [tweet for cell in cells for tweet in SEAM.split(cell)]
    recovered = len(tweets) - len(cells)
    # The repair is certain only if the recovered tweets exactly fill empty cells at the end.
    if "".join(tweets[len(cells) :]).strip():
        line = next(line for line, cell in cells.items() if SEAM.search(cell))
        raise UserError(f"{path}, line {line}: one tweet holds several rows. Copy the makers' file again, unedited.")
    return pd.Series(tweets[: len(cells)], index=cells.index, dtype=str), recovered
