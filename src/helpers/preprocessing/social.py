"""The cleaner for social media: ekphrasis's pipeline, with Spanish patterns and word counts."""

import html
import re
import warnings
from functools import cache
from html.entities import html5

from helpers.preprocessing import figures, links
from helpers.preprocessing.accents import compose
from helpers.preprocessing.elongation import MAYBE_STRETCHED, shorten
from helpers.preprocessing.emojis import name_emoji
from helpers.preprocessing.hashtags import split_hashtag
from helpers.preprocessing.quick_import import TextPreProcessor

# Each becomes <its name>, in this order: a URL may hold an @, and a sum of money may look like a phone number.
TAGGED = {
    "url": links.URL,
    "email": links.EMAIL,
    "user": links.MENTION,
    "money": figures.MONEY,
    "percent": figures.PERCENT,
    "date": figures.DATE,
    "time": figures.TIME,
    "phone": figures.PHONE,
}
REPEATED_PUNCTUATION = re.compile(r"[!?.]{2,}|[¡¿]{2,}")

HTML_ENTITY = re.compile(r"&(?:amp;)*+(?:(?P<name>\w{2,8};)|(?P<number>#\d{1,7};|#[xX][0-9a-fA-F]{1,6};))?")
INVISIBLE = re.compile("[\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Universal Joy writes [URL] and [PERSON], MEX-A3T <URL>, and EmoEvent a bare USER.
PLACEHOLDER = re.compile(r"[\[<](?ai:url|email|user|usuario|person)[\]>]|USER(?<![\w@#/]USER)\b")


class SpanishPreProcessor(TextPreProcessor):
    """ekphrasis runs the steps and writes the tags; what it knows only for English is replaced."""

    def __init__(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)  # about an emoticon pattern that we never use
            # Built in any other way, it downloads English word counts into the home folder.
            super().__init__(normalize=list(TAGGED), annotate={"elongated", "repeated"}, mode="fast")
        self.mode = "normal"
        self.unpack_hashtags = True
        self.regexes.update(
            TAGGED, hashtag=links.HASHTAG, elongated=MAYBE_STRETCHED, repeat_puncts=REPEATED_PUNCTUATION
        )

    def pre_process_doc(self, doc: str) -> str:
        # Emoji go last, so that their names are not taken for times or sums of money.
        tagged = super().pre_process_doc(plain_text(doc))
        return " ".join(name_emoji(tagged).split())

    def handle_hashtag_match(self, match: re.Match[str]) -> str:
        return f" {split_hashtag(match[0])} "

    def handle_elongated_match(self, match: re.Match[str]) -> str:
        word = shorten(match[0])
        return word if word == match[0] else self.add_special_tag(word, "elongated")


@cache
def spanish_preprocessor() -> SpanishPreProcessor:
    return SpanishPreProcessor()


def plain_text(text: str) -> str:
    """Undo what the web and the corpora's makers did to a text, so that each thing has one spelling."""
    text = HTML_ENTITY.sub(_unescape, compose(text))
    text = compose(INVISIBLE.sub("", text)).replace("…", "...")
    return " ".join(PLACEHOLDER.sub(_as_tag, text).split())


def _unescape(entity: re.Match[str]) -> str:
    # html.unescape alone would also rewrite the `&copy` of a query string, and fails on very long numbers.
    if name := entity["name"]:
        return html5.get(name, "&" + name)
    return html.unescape("&" + (entity["number"] or ""))


def _as_tag(placeholder: re.Match[str]) -> str:
    name = placeholder[0].strip("[]<>").lower()
    return f" <{name if name in TAGGED else 'user'}> "
