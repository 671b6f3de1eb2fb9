"""Read the auxiliary corpora into one shape: a text and a class number.

Each reader takes the corpus's files, yields a table of `text` and `label` per split, and appends to `notes` whatever
it passes over.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import pandas as pd

from helpers.corpora.catalogue import CORPORA, absent_files, find, has_corpus, missing
from helpers.corpora.emoevent_repair import unmerge_rows
from helpers.corpora.labels import number_labels
from helpers.errors import UserError
from helpers.runs import AUXILIARY
from helpers.tables import read_table, read_text

type Splits = Iterator[pd.DataFrame]

HATERNET_ROW = re.compile(r"\s*id=\d*(?P<separator>;\|\|;| -,- )(?P<text>.*)(?P=separator)(?P<label>.*)")
CSV_QUOTED = r'"(?:[^"]|"")*"'
HATERNET_HEADER = re.compile(r"\W*id\W+text\W+label\W*", re.IGNORECASE)
INTERTASS_SPLITS = [f"{country}_{split}" for country in ("CR", "ES", "MX", "PE", "UY") for split in ("train", "dev")]


def read_auxiliary(folder: Path | str, name: str) -> pd.DataFrame:
    """All labelled rows of all splits. `attrs["notes"]` says what was passed over, and why."""
    if name not in READERS:
        raise UserError(f"There is no auxiliary corpus named {name!r}. Choose from {', '.join(READERS)}.")
    if not has_corpus(folder, name):
        raise missing(folder, name)
    if absent := absent_files(folder, name):
        raise missing(folder, name, ", ".join(absent))

    notes: list[str] = []
    splits = list(READERS[name](find(folder, name, *CORPORA[name].files), notes))
    if not splits:
        raise missing(folder, name, "a file with labels")
    rows = pd.concat(splits, ignore_index=True)
    empty = rows["text"] == ""
    if empty.any():
        notes.append(f"rows with no text passed over: {empty.sum():,}")
    rows = rows[~empty].reset_index(drop=True)
    rows.attrs["notes"] = notes
    return rows


def _hateval(paths: list[Path], notes: list[str]) -> Splits:
    for path in paths:
        table = read_table(path, ["text", "HS"])
        yield _split("hateval", path, table["text"], table["HS"])


def _haternet(paths: list[Path], notes: list[str]) -> Splits:
    for path in paths:
        rows = {}
        for number, line in _lines(path).items():
            if row := HATERNET_ROW.fullmatch(line):
                rows[number] = row["text"], row["label"]
            elif line.strip() and not HATERNET_HEADER.fullmatch(line):
                raise UserError(
                    f"{path}, line {number}: expected id=NUMBER;||;TEXT;||;LABEL on one line. "
                    "Correct it, or copy the original file again."
                )
        table = pd.DataFrame(list(rows.values()), index=list(rows), columns=["text", "the label"], dtype=str)
        yield _split("haternet", path, _without_csv_quotes(table["text"]), table["the label"])


def _without_csv_quotes(texts: pd.Series) -> pd.Series:
    """A spreadsheet wraps every text that holds a quote. In the original, most quotes stand inside a tweet."""
    quoted = texts.str.contains('"')
    if not texts[quoted].str.fullmatch(CSV_QUOTED).all():
        return texts
    return texts.mask(quoted, texts.str[1:-1].str.replace('""', '"'))


def _mex_a3t(paths: list[Path], notes: list[str]) -> Splits:
    for stem in sorted({path.stem.removesuffix("_labels") for path in paths}):
        text_path, label_path = paths[0].with_name(f"{stem}.txt"), paths[0].with_name(f"{stem}_labels.txt")
        if label_path not in paths and not re.search("train|val|dev", stem, re.IGNORECASE):
            notes.append(f"{text_path.name} passed over: it has no {label_path.name}")
            continue
        texts, labels = _lines(text_path), _lines(label_path).rename("the label")
        if len(texts) != len(labels):
            raise UserError(
                f"{text_path} ends on line {len(texts)} and {label_path} on line {len(labels)}. "
                "They must match line by line; copy both again."
            )
        filled = (texts + labels).str.strip() != ""
        yield _split("mex_a3t", label_path, texts[filled], labels[filled])
    _note_absent(["train", "val"], paths, notes)


def _intertass(paths: list[Path], notes: list[str]) -> Splits:
    first_file: dict[tuple[str, ...], Path] = {}
    for path in paths:
        tweets = _tweets(path)
        if "test" in path.stem.lower() and (tweets["polarity"].str.strip() == "").all():
            notes.append(f"{path.name} passed over: its {len(tweets):,} tweets have no labels")
        elif (original := first_file.setdefault(tuple(tweets["content"]), path)) != path:
            notes.append(f"{path.name} passed over: it has the same tweets as {original.name}")
        else:
            yield _split("intertass", path, tweets["content"], tweets["polarity"])
    _note_absent(INTERTASS_SPLITS, paths, notes)


def _emoevent(paths: list[Path], notes: list[str]) -> Splits:
    for path in paths:
        table = read_table(path, ["tweet", "emotion"])
        tweets, recovered = unmerge_rows(path, table["tweet"])
        if recovered:
            notes.append(f"{path.name}: {recovered} tweets recovered from one cell, and later labels realigned")
        yield _split("emoevent", path, tweets, table["emotion"].replace("other", "others"))


def _universal_joy(paths: list[Path], notes: list[str]) -> Splits:
    splits, foreign = {}, 0
    for path in paths:
        table = read_table(path, ["text", "emotion", "language"])
        languages = table["language"].str.strip().str.lower()
        if (odd := ~languages.str.fullmatch("[a-z][a-z_-]+")).any():
            raise UserError(f"{path}, line {odd.idxmax()}: language is not a code like es. Unpack the original again.")
        spanish = table[languages == "es"]
        foreign += len(table) - len(spanish)
        splits[path.stem] = _split("universal_joy", path, spanish["text"], spanish["emotion"])
    repeated = splits["small"]["text"].isin(splits["large"]["text"])
    splits["small"] = splits["small"][~repeated]
    if foreign:
        notes.append(f"rows in other languages passed over: {foreign:,}")
    if repeated.any():
        notes.append(f"small.csv: rows passed over as already in large.csv: {repeated.sum():,}")
    yield from splits.values()


def _offendes(paths: list[Path], notes: list[str]) -> Splits:
    for path in paths:
        table = read_table(path, ["comment", "label"])
        yield _split("offendes", path, table["comment"], table["label"])


READERS: dict[str, Callable[[list[Path], list[str]], Splits]] = {
    "hateval": _hateval,
    "haternet": _haternet,
    "mex_a3t": _mex_a3t,
    "intertass": _intertass,
    "emoevent": _emoevent,
    "universal_joy": _universal_joy,
    "offendes": _offendes,
}


def _split(name: str, path: Path, texts: pd.Series, labels: pd.Series) -> pd.DataFrame:
    split = pd.DataFrame({"text": texts.str.strip(), "label": number_labels(path, labels, AUXILIARY[name])})
    if (split["text"] == "").all():
        raise UserError(f"{path} holds no Spanish text. Copy the original file again.")
    return split


def _note_absent(splits: list[str], paths: list[Path], notes: list[str]) -> None:
    """For corpora whose files differ between editions, so that an absent split cannot be called an error."""
    names = " ".join(path.stem for path in paths).lower().replace("-", "_")
    if absent := [split for split in splits if split.lower() not in names]:
        notes.append(f"no file for these splits: {', '.join(absent)}")


def _lines(path: Path) -> pd.Series:
    # Not `splitlines`, which also breaks at separators that tweets contain, such as U+2028.
    lines = read_text(path).split("\n")
    while not lines[-1].strip():
        lines.pop()
    return pd.Series(lines, index=range(1, len(lines) + 1), dtype=str)


def _tweets(path: Path) -> pd.DataFrame:
    """The tweets of an InterTASS file, indexed by the line on which each starts."""
    tweets = list(_parse_xml(path).iter("tweet"))
    if not tweets:
        raise UserError(f"{path} has no <tweet> elements. Move it out of this folder, or copy the original again.")
    for tweet in tweets:
        if tweet.find("content") is None:
            raise UserError(f"{path}, line {tweet.get('line')}: the tweet has no <content>. Copy the original again.")
    places = {"content": "content", "polarity": "sentiment/polarity/value"}
    cells = {column: [tweet.findtext(place, "") for tweet in tweets] for column, place in places.items()}
    return pd.DataFrame(cells, index=[tweet.get("line") for tweet in tweets], dtype=str)


def _parse_xml(path: Path) -> Element:
    """ElementTree's own parser forgets line numbers; this one keeps each in the attribute `line`."""
    parser, tree = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler = lambda tag, _: tree.start(tag, {"line": str(parser.CurrentLineNumber)})
    parser.EndElementHandler = tree.end
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(read_text(path), True)
    except expat.ExpatError as error:
        raise UserError(
            f"{path}, line {error.lineno}: broken XML ({expat.ErrorString(error.code)}). "
            "Correct it, or copy the original file again."
        ) from None
    return tree.close()
