"""Say which corpora are in the data folder, and what to do about the others."""

from pathlib import Path

import pandas as pd

from helpers.corpora.auxiliary import read_auxiliary
from helpers.corpora.catalogue import CORPORA, has_corpus, remedy
from helpers.corpora.detoxis import has_detoxis, read_detoxis
from helpers.corpora.probes import read_hatecheck
from helpers.errors import UserError


def describe(folder: Path | str) -> str:
    """A line per corpus that says present, broken or missing, with the details indented below it."""
    lines = [f"Corpora in {folder}"]
    for name, corpus in CORPORA.items():
        state, details = _inspect(folder, name)
        lines += [f"{corpus.title} ({name}): {state}", *(f"    {detail}" for detail in details)]
    return "\n".join(lines)


def read_rows(folder: Path | str, name: str) -> pd.DataFrame:
    """Any corpus but DETOXIS, which has parts."""
    return read_hatecheck(folder) if name == "hatecheck" else read_auxiliary(folder, name)


def _inspect(folder: Path | str, name: str) -> tuple[str, list[str]]:
    if not has_corpus(folder, name):
        return "missing", [remedy(folder, name)]
    try:
        if name == "detoxis":
            return _inspect_detoxis(folder)
        rows = read_rows(folder, name)
        return f"present, {len(rows):,} rows", rows.attrs.get("notes", [])
    except UserError as error:
        return "broken", [str(error)]


def _inspect_detoxis(folder: Path | str) -> tuple[str, list[str]]:
    state = f"present, {len(read_detoxis(folder, 'train')):,} training comments"
    if has_detoxis(folder, "gold"):
        return f"{state}, {len(read_detoxis(folder, 'gold')):,} test comments with labels", []
    if has_detoxis(folder, "test"):
        state += f", {len(read_detoxis(folder, 'test')):,} test comments without labels"
    else:
        state += ", no test comments"
    return state, [remedy(folder, "detoxis")]
