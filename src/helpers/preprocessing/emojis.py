"""Write emoji as their Spanish names. ekphrasis has no such step."""

import re
from functools import lru_cache
from itertools import groupby

import emoji

# The emoji package reads a character at a time, so it is shown only the stretches that could hold emoji.
SYMBOLS = re.compile("(?:[#*0-9]\ufe0f?\u20e3|[©®\u200d\u203c-\u3299\ufe0e\ufe0f\U0001f000-\U000e007f]){1,200}")
LEFTOVERS = re.compile("[\u200d\ufe0e\ufe0f]")  # joiners and style selectors that belong to no emoji


def name_emoji(text: str) -> str:
    """`😡` gives `cara cabreada`, and `😡😡😡` gives `cara cabreada <repeated>`."""
    return SYMBOLS.sub(lambda match: _names(match[0]), text)


@lru_cache(maxsize=16_384)
def _names(symbols: str) -> str:
    named = emoji.demojize(symbols, language="es", delimiters=(" ", " "))
    if named == symbols:
        return LEFTOVERS.sub("", symbols)
    # One name for a row of equal emoji, or ten laughing faces would outweigh the tweet's own words.
    rows = [(name, len(list(row))) for name, row in groupby(LEFTOVERS.sub("", named).split())]
    names = [name.replace("_", " ") + (" <repeated>" if length > 1 else "") for name, length in rows]
    return f" {' '.join(names)} "
