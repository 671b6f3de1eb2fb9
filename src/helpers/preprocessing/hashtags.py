"""Split a hashtag into Spanish words, keeping its case and accents."""

import re
from functools import lru_cache
from itertools import pairwise
from math import log10

from helpers.preprocessing.links import LETTER
from helpers.preprocessing.vocabulary import count, word_counts

LETTERS_OR_DIGITS = re.compile(rf"{LETTER}+|\d+")
LONGEST_WORD = 20  # as in ekphrasis
LONGEST_ACRONYM = 4
# The counts come from the web, where nearly any three letters occur. A short word must be common to be believed.
LEAST_COUNT_BY_LENGTH = {1: 500_000, 2: 20_000, 3: 2_000}


@lru_cache(maxsize=16_384)
def split_hashtag(hashtag: str) -> str:
    """`#DíaDelNiño` gives `Día Del Niño`, and `#stopinmigración` gives `stop inmigración`."""
    parts = [part for run in LETTERS_OR_DIGITS.findall(hashtag) for part in _split_at_capitals(run)]
    words = []
    for part in parts:
        is_acronym = part.isupper() and len(part) <= LONGEST_ACRONYM and count(part) > 0
        is_marked_word = len(parts) > 1 and part.istitle() and count(part) > 0
        words += [part] if part.isdigit() or is_acronym or is_marked_word else _split_by_frequency(part)
    return " ".join(words)


def _split_at_capitals(letters: str) -> list[str]:
    shape = "".join("A" if letter.isupper() else "a" for letter in letters)
    parts = []
    for match in re.finditer("(A*)a*", shape):
        part, capitals = letters[match.start() : match.end()], len(match[1])
        if 1 < capitals < len(part):
            # The last capital may start a word (`YAhora`) or end an acronym (`PSOEcorrupto`).
            cuts = [[part[:cut], part[cut:]] for cut in (capitals - 1, capitals)]
            parts += max([*cuts, [part]], key=lambda words: sum(map(_score, words)))
        elif part:
            parts.append(part)
    return parts


def _split_by_frequency(letters: str) -> list[str]:
    """The likeliest words, by the Viterbi search of ekphrasis's Segmenter. Its recursion overflows; this is a loop."""
    best = [(0.0, 0)]  # for each prefix: its best score, and where its last word then starts
    for end in range(1, len(letters) + 1):
        starts = range(max(0, end - LONGEST_WORD), end)
        best.append(max((best[start][0] + _score(letters[start:end]), start) for start in starts))
    cuts = [len(letters)]
    while cuts[-1] > 0:
        cuts.append(best[cuts[-1]][1])
    words = [letters[start:end] for start, end in pairwise(reversed(cuts))]
    # A name that the counts lack is better whole than in syllables.
    believable = all(count(word) >= LEAST_COUNT_BY_LENGTH.get(len(word), 1) for word in words)
    return words if believable else [letters]


def _score(word: str) -> float:
    """The log probability of a word. Cutting it short keeps the probability of a huge unknown one above zero."""
    return log10(word_counts()(word[: 2 * LONGEST_WORD].lower()))
