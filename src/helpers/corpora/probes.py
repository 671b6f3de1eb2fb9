"""Sentences made to test a finished model. Each table has a `comment_id` and a `comment`, as DETOXIS has."""

import tomllib
from pathlib import Path

import pandas as pd

from helpers.corpora.catalogue import CORPORA, find, missing
from helpers.corpora.labels import number_labels, spelt_alike
from helpers.errors import UserError
from helpers.runs import Task
from helpers.tables import read_table
from helpers.tools import places

HATEFUL = Task("hateful", "hatecheck", ("non-hateful", "hateful"))


def read_hatecheck(folder: Path | str) -> pd.DataFrame:
    """Each case with its `functionality`, whether it is `hateful`, and its target `group`, which may be empty."""
    paths = find(folder, "hatecheck", *CORPORA["hatecheck"].files)
    if not paths:
        raise missing(folder, "hatecheck")
    table = read_table(paths[0], ["functionality", "test_case", "label_gold", "target_ident"])
    cases = {
        "comment_id": [str(number) for number in range(1, len(table) + 1)],
        "comment": table["test_case"].str.strip(),
        "functionality": spelt_alike(table["functionality"]),
        "group": spelt_alike(table["target_ident"]),
        "hateful": number_labels(paths[0], table["label_gold"], HATEFUL),
    }
    rows = pd.DataFrame(cases)
    if (empty := rows[["comment", "functionality"]].eq("").any(axis=1)).any():
        raise UserError(
            f"{paths[0]}, line {empty.idxmax()}: test_case or functionality is empty. Copy the original file again."
        )
    return rows.reset_index(drop=True)


def read_mentions() -> pd.DataFrame:
    """Harmless, model-written sentences: every frame, filled with every group."""
    parts = tomllib.loads(places.MENTIONS.read_text(encoding="utf-8"))
    rows = [
        (frame.format(group), group, group in parts["controls"])
        for frame in parts["frames"]
        for group in parts["groups"] + parts["controls"]
    ]
    sentences = pd.DataFrame(rows, columns=["comment", "group", "is_control"])
    return sentences.assign(comment_id=(sentences.index + 1).astype(str))
