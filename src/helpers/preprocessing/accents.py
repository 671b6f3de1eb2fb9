"""Give every accented letter one encoding, so that `ñ` is never an `n` followed by a loose tilde."""

import re
import unicodedata
from itertools import groupby

# Combining marks are neither letters nor spaces, so every long pile of them lies inside a match.
LONG_SYMBOL_RUN = re.compile(r"[^\x00-\u02ff\w\s]{32,}")


def compose(text: str) -> str:
    """The text in Unicode's composed form, NFC."""
    # Python puts the marks on a letter in order in quadratic time, so long piles are sorted for it.
    return unicodedata.normalize("NFC", LONG_SYMBOL_RUN.sub(_sort_marks, text))


def _sort_marks(match: re.Match[str]) -> str:
    symbols = "".join(unicodedata.normalize("NFD", symbol) for symbol in match[0])
    piles = groupby(symbols, key=lambda symbol: unicodedata.combining(symbol) > 0)
    return "".join("".join(sorted(pile, key=unicodedata.combining)) for _, pile in piles)
