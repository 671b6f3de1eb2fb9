"""Spanish word statistics, in the form that ekphrasis gives its English ones."""

from functools import cache

import wordfreq
from ekphrasis.classes.segmenter import Pdist, Segmenter

CORPUS_SIZE = 10**9  # wordfreq gives frequencies; ekphrasis wants counts
# wordfreq counted tweets too, so it takes a few hashtags for words. No rule of frequency tells them from `sabelotodo`.
NOT_WORDS = ("niunamenos", "niunamas", "niunamás", "hijodeputa", "claroquepodemos")


@cache
def word_counts() -> Pdist:
    """`counts[word]` is a lower-case word's count per billion; `counts(word)` is a probability, even if unknown."""
    counts = Pdist(total=CORPUS_SIZE, unk_func=Segmenter.unk_probability)
    # wordfreq stores its words in bands of equal frequency, and a band at a time is the quickest way to load them.
    for band, words in enumerate(wordfreq.get_frequency_list("es", "large")):
        counts.update(dict.fromkeys(words, round(CORPUS_SIZE * wordfreq.cB_to_freq(-band))))
    for hashtag in NOT_WORDS:
        counts.pop(hashtag, None)
    return counts


def count(word: str) -> int:
    """How often a word occurs per billion words of Spanish, in any case."""
    return word_counts().get(word.lower(), 0)
