"""Patterns for URLs, e-mail addresses, mentions and hashtags, on which both cleaners agree.

To stay linear, a pattern starts only at the start of a token and never gives back what it has read (`*+`, `++`).
"""

import re

LETTER = r"[^\W\d_]"

_TOKEN_START = r"(?<![\w@])(?<!\w[.-])"
_HOST = r"(?:[a-z0-9-]{1,63}+\.){1,4}"
# Punctuation belongs to a URL only when more of the URL follows it, and brackets only in pairs.
_PATH = r"(?:[.,;:!?']*+(?:[\w/=&%#@~+$*|-]++|\([\w%.,-]*+\)))*+"

URL = re.compile(
    rf"""
      https?://t\.co/\w+                   # these two have no path, and often no space around them
    | pic\.twitter\.com/\w+
    | https?://{_PATH}
    | {_TOKEN_START} (?=\w[\w-]{{0,62}}+\.\w) (?:
          www\.{_PATH}
        | {_HOST} (?:com|org|net|info|es|cat|eu|mx|ar|cl|co|pe|uy|ve|tv|ly|be|gl|me|io) /{_PATH}
        | {_HOST} (?:com|org|net) (?:\.(?:es|mx|ar|co|pe|uy|ve))? (?![\w@])    # a bare `.es` is often the verb
      )
    """,
    re.VERBOSE | re.IGNORECASE,
)

# `(?!s\.)` keeps an inclusive plural at the end of a sentence, as in `tod@s.Gracias`.
EMAIL = re.compile(r"(?<![\w@+-])(?<![\w+-]\.)[\w+-]++(?:\.[\w+-]++)*+@(?![sS]\.)(?:[\w-]++\.){1,4}[A-Za-z]{2,}\b")

MENTION = re.compile(
    r"""
      @ (?<!\w@) \w++ (?:@\w++)*+                  # not inside a word: `niñ@s`, `ana@correo.es`
    | @ (?<=[a-záéíóúñ]@) [A-Z]\w{3,}+ (?![.-]\w)  # unless a name plainly starts there: `gracias@Marta`
    """,
    re.VERBOSE,
)

HASHTAG = re.compile(
    rf"""
    \# (?<!&\#)                        # not an HTML entity
    (?! (?<=(?<![\w\#])\w\#) [a-z] )   # not a masked insult: `p#ta`
    (?= [\d_-]*+ {LETTER} )            # not a rank: `#1`
    \w++ (?:-\w++)*+
    """,
    re.VERBOSE,
)
