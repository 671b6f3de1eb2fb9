"""The cleaner for DETOXIS's news comments."""

import re

from helpers.preprocessing.accents import compose
from helpers.preprocessing.links import HASHTAG, MENTION, URL

FIVE_OR_MORE_REPEATS = re.compile(r"(\D)\1{4,}")  # not of a digit: 100000 must not become 1000
ONLY_NUMBERS = re.compile(r"[ .,+-]*+\d[\d .,+-]*+")


def clean_comment(text: str) -> str:
    """Remove URLs, hashtags and mentions, and shorten long repeats. A text that is only numbers gives "".

    >>> clean_comment("@ana  Qué vergüenzaaaaaa #basta https://example.org")
    'Qué vergüenzaaa'
    """
    text = compose(text)
    for pattern in (URL, MENTION, HASHTAG):
        text = pattern.sub(" ", text)
    text = FIVE_OR_MORE_REPEATS.sub(r"\1\1\1", text)
    text = " ".join(text.split())
    return "" if ONLY_NUMBERS.fullmatch(text) else text
