"""Patterns for money, percentages, dates, times and phone numbers as Spanish writes them."""

import re


def _pattern(first_character: str, source: str) -> re.Pattern[str]:
    # A look at the first character lets the search pass over most of a text quickly.
    return re.compile(f"(?={first_character})(?:{source})", re.VERBOSE | re.IGNORECASE)


# A figure never starts or ends inside a longer one. That also keeps the search linear on a long row of digits.
_START = r"(?<![\d\#]) (?<!\d[.,'])"
_WORD_START = r"(?<![\w\#]) (?<!\d[.,:/])"
_END = r"(?!\w) (?![.,:/]\d)"

_NUMBER = r"(?: \d{1,3} (?:\ \d{3}){1,4} (?:,\d++)? (?!\d) | \d++ (?:[.,']\d++)*+ )"
_AMOUNT = rf"{_NUMBER} (?:-{_NUMBER})?"
_SCALE = r"(?: \ ? (?: (?:mil\ )? [mb]ill(?:ones|[oó]n) | mil | mm | [mk] ) \b )"
_SYMBOL = r"(?: (?:\b(?:us|mx))?\$ | [€£¢¥] )"
_CURRENCY = r"(?: euros? | d[oó]lar(?:es)? | pesos | pesetas? | bol[ií]vares | soles | c[eé]ntimos | eur | usd | mxn )"

MONEY = _pattern(
    r"[\d$€£¢¥]|us\$|mx\$",
    rf"""
      {_START} {_AMOUNT} {_SCALE}? (?: [€£]\d\d\b | (?:\ de)? \ ? (?: {_SYMBOL}++ (?!\d) | {_CURRENCY}\b ) )
    | {_SYMBOL} \ ? {_AMOUNT} {_SCALE}? (?: (?:\ de)? \ ? {_CURRENCY}\b )?
    """,
)

PERCENT = _pattern(r"\d", rf"{_START} {_AMOUNT} \ ? (?: % | por\ ?cien(?:to)?\b )")

_DAY = r"(?: [12]\d | 3[01] | 0?[1-9] )"
_MONTH_NUMBER = r"(?: 1[0-2] | 0?[1-9] )"
_YEAR = r"(?: 1\d | 20 ) \d\d"
_MONTH = "(?:enero|febrero|marzo|abril|mayo|junio|julio|agosto|sep?tiembre|octubre|noviembre|diciembre)"
_SHORT_MONTH = "(?:ene|feb|abr|may|jun|jul|ago|sept?|oct|nov|dic)"  # `mar` is also the sea: it needs a year
_OF = r"(?: ,?\ (?:del?\ )? | [/-] )?"

DATE = _pattern(
    r"\b[\defmajsond]",
    rf"""
    {_WORD_START} (?:
          {_DAY} (?P<separator>[./-]) {_MONTH_NUMBER} (?P=separator) (?: {_YEAR} | \d\d )
        | {_YEAR} [/-] {_MONTH_NUMBER} [/-] {_DAY}
        | {_DAY} [º°]? {_OF} (?: {_MONTH} | (?:{_SHORT_MONTH}|mar)\.? ) (?: {_OF} {_YEAR} | [/-]\d\d )
        | {_DAY} [º°]? {_OF} (?: {_MONTH} | {_SHORT_MONTH} )
        | {_MONTH} (?:\ {_DAY})? {_OF} {_YEAR}
    ) {_END}
    """,
)

_HOUR = r"(?: 2[0-3] | [01]?\d )"
_MINUTES = r"[0-5]\d"
_TIME_UNIT = r"(?: [ap]m | [ap]\.\ ?m\.? | h(?:r?s|r)? )"

TIME = _pattern(
    r"\d",
    rf"""
    {_WORD_START} (?:
          (?: {_HOUR}:{_MINUTES} | 24:00 ) (?: :{_MINUTES} )? (?: \ ? (?:{_TIME_UNIT}|horas) )?
        | (?<=\blas\ ) {_HOUR} \. {_MINUTES} (?: \ ? (?:{_TIME_UNIT}|horas) )?     # elsewhere 20.30 is a decimal
        | {_HOUR} h {_MINUTES}
        | {_HOUR} (?: \.{_MINUTES} )? \ ? {_TIME_UNIT}
    ) {_END}
    """,
)

PHONE = _pattern(
    r"[\d+(]",
    rf"""
    {_WORD_START} (?:
          (?: \(? (?:\+|00)34 \)? [ .-]? )?                                     # Spain: nine digits
          (?= [6-9] (?:[ .-]?\d){{8}} (?!\d) )
          (?: \d{{9}} | \d{{3}} (?:[ -]\d{{3}}){{2}} | \d{{3}} (?:[ .-]\d\d){{3}}
            | \d\d [ .-] \d{{3}} (?:[ .-]\d\d){{2}} | \d{{2,3}} [ -] \d{{6,7}} )
        | \+ \d (?: [ .-]? \(? \d \)? ){{9,13}}                                 # any other country code
        | [2-9] \d{{9}}                                                         # the Americas: ten digits,
        | (?: \(\d{{2,3}}\)\ ? | \d{{2,3}}[ .-] ) \d{{3,4}} [ .-] \d{{4}}       # or an area code set apart,
          (?<! (?:19|20)\d\d [ .-] (?:19|20)\d\d )                              # but not a span of years
    ) (?<!00000) (?<!00[ .]000) {_END}                                          # a round number is a quantity
    """,
)
