"""The paper's two cleaners (section 4.1): one for news comments and one for social media."""

from helpers.preprocessing.comments import clean_comment

__all__ = ["CLEANERS", "clean_comment", "clean_social"]


def clean_social(text: str) -> str:
    """Clean a tweet or a Facebook post: tag links, names and figures, split hashtags, shorten and name the rest.

    >>> clean_social("@ana holaaaa 😡 #DíaDelNiño")
    '<user> hola <elongated> cara cabreada Día Del Niño'
    """
    # Imported here because ekphrasis is slow to load, and scoring comments never needs it.
    from helpers.preprocessing.social import spanish_preprocessor

    return spanish_preprocessor().pre_process_doc(text)


CLEANERS = {"comment": clean_comment, "social": clean_social}
