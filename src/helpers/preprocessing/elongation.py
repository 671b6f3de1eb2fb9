"""Shorten a stretched word, such as `perrooo`, to the Spanish word that was meant."""

import re
from functools import lru_cache
from itertools import groupby, islice, product

from helpers.preprocessing.links import LETTER
from helpers.preprocessing.vocabulary import count

# Spanish never writes a letter three times in a row. Any three vowels are worth a look, because an accent may come
# and go within a stretch (`aquíii`). The @ is a letter in `tod@sss`.
MAYBE_STRETCHED = re.compile(rf"(?<![\w@])[\w@]*?(?:({LETTER})\1\1|[aeiouáéíóú]{{3}})[\w@]*", re.IGNORECASE)
ROMAN_NUMERAL = re.compile("M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})|(?i:x{0,3}(?:i[xv]|v?i{0,3}))")
ACCENTED = "áéíóúÁÉÍÓÚ"
WITHOUT_ACCENT = str.maketrans("áéíóú", "aeiou")
TELLING_DOUBLES = ("rr", "ll", "cc", "ee")  # they tell one word from another, so `perrooo` keeps its rr
LONGEST_ACRONYM = 5
MOST_SPELLINGS = 64  # each stretch doubles the spellings to try
TRILL_BONUS = 100  # enough for `perro` to beat `pero`, but not for `parra` to beat `para`


@lru_cache(maxsize=16_384)
def shorten(word: str) -> str:
    """The likeliest spelling of a stretched word. Roman numerals and acronyms come back unchanged."""
    if ROMAN_NUMERAL.fullmatch(word) or word.lower() == "www":
        return word
    runs = ["".join(run) for _, run in groupby(word, key=lambda letter: letter.lower().translate(WITHOUT_ACCENT))]
    if not any(len(run) >= 3 and run.isalpha() for run in runs):
        return word
    spellings = ["".join(choice) for choice in islice(product(*map(_readings, runs)), MOST_SPELLINGS)]
    shortened = max(spellings, key=count)  # the first, if none is a known word
    # By counts alone `perrrro` would be `pero`, but it is the trilled rr that people stretch.
    trilled = max((spelling for spelling in spellings if "rr" in spelling.lower()), key=count, default=shortened)
    if TRILL_BONUS * count(trilled) > count(shortened):
        shortened = trilled
    return word if _is_acronym(word, runs, shortened) else shortened


def _readings(run: str) -> list[str]:
    """What a run of one letter may stand for, the default first."""
    single = next((letter for letter in run if letter in ACCENTED), run[0])
    if len(run) == 1 or not run.isalpha() or run.lower() in TELLING_DOUBLES:
        return [run]
    return [run, single] if len(run) == 2 else [single, run[0] + run[-1]]


def _is_acronym(word: str, runs: list[str], shortened: str) -> bool:
    """`KKK`, `AAA` and `IEEE` are acronyms; `NOOO` is a far commoner word, shouted."""
    if not word.isupper() or len(word) > LONGEST_ACRONYM or max(map(len, runs)) > 3:
        return False
    has_vowel = any(letter in "AEIOUÁÉÍÓÚ" for letter in word)
    return len(runs) == 1 or not has_vowel or count(shortened) <= 10 * max(count(word), 100)
