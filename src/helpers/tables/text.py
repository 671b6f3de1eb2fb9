"""From a file to bytes, and from bytes to text."""

import sys
from pathlib import Path

import charset_normalizer

from helpers import limits
from helpers.errors import UserError

# Strictest first. Few, since a short Spanish text is just as plausible in half a dozen other code pages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
STANDARD_INPUT = "standard input"


def read_text(path: Path | str) -> str:
    """The text of a file, without a byte-order mark and with `\\n` for every kind of line ending."""
    return decode(str(path), read_bytes(Path(path)))


def read_bytes(path: Path | None) -> bytes:
    """All of a file or, given None, of standard input."""
    source = str(path or STANDARD_INPUT)
    try:
        if path is None:
            data = sys.stdin.buffer.read(limits.MAX_FILE_BYTES + 1)
        elif path.is_dir():
            raise UserError(f"{path} is a folder. Put the file itself at that path, or name a file inside it.")
        else:
            check_size(source, path.stat().st_size)
            with path.open("rb") as file:
                data = file.read(limits.MAX_FILE_BYTES + 1)  # a pipe does not tell its size
    except OSError as error:
        raise UserError(f"{source} cannot be opened ({error.strerror}). Check its name and permissions.") from None
    check_size(source, len(data))
    return data


def check_size(source: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise UserError(f"{source} is over the limit of {limits.MAX_FILE_BYTES / 1e6:g} MB. Split it into parts.")


def decode(source: str, data: bytes) -> str:
    # Emoji and odd punctuation look like "mess" to the library, which then ranks "â‚¬" above "€". So it is only
    # asked which encodings fit, and the strictest of those wins.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise UserError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252. Save it as text or CSV in UTF-8.")
    text = str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise UserError(f"{source} is empty. Copy or export it again.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(f"{source}, line {line}: a NUL byte, so this is not text. Save it as text or CSV in UTF-8.")
    return text


def mend_surrogates(text: str) -> str:
    """Join the halves of an escaped emoji. A half alone, left where a text was cut, cannot be saved: it becomes �."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
