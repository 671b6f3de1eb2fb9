"""The corpora once cleaned, and which of their rows are learnt from and which are scored."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.corpora import has_corpus, has_detoxis, read_auxiliary, read_detoxis
from helpers.corpora.own import read_declarations
from helpers.corpora.probes import read_hatecheck, read_mentions
from helpers.errors import UserError
from helpers.preprocessing import CLEANERS, clean_comment
from helpers.runs import NO_LABEL, PROBES, Task
from helpers.settings import Settings

# In the real training set these hold a quarter of the comments, and are about as toxic as the test set.
VALIDATION_ARTICLES = ("3", "4", "8", "17")
MOST_HELD_OUT = 500
FOLDS = 3


class Datasets:
    """A data folder. Each corpus is read and cleaned once. Its tables have a `text` column, and one for each task."""

    def __init__(self, folder: Path, own_corpora: Path | None = None) -> None:
        self.folder = folder
        self.own = read_declarations(own_corpora) if own_corpora else {}
        self._cleaned: dict[str, pd.DataFrame] = {}
        self._fingerprints: dict[tuple, str] = {}

    def has(self, corpus: str) -> bool:
        if corpus == "detoxis":
            return has_detoxis(self.folder, "train")
        return corpus == "mentions" or corpus in self.own or has_corpus(self.folder, corpus)

    def own_tasks(self, role: str) -> list[Task]:
        return [task for corpus in self.own.values() if corpus.role == role for task in corpus.tasks]

    def cleaning(self, corpus: str) -> str:
        return self.own[corpus].cleaning if corpus in self.own else "comment" if corpus == "detoxis" else "social"

    def has_test_labels(self) -> bool:
        return has_detoxis(self.folder, "gold")

    def comments(self, part: str) -> pd.DataFrame:
        """Every DETOXIS comment of the part `train`, `test` or `gold`."""
        if part not in self._cleaned:
            comments = read_detoxis(self.folder, part)
            self._cleaned[part] = comments.assign(text=comments["comment"].map(clean_comment))
        return self._cleaned[part]

    def auxiliary(self, corpus: str) -> pd.DataFrame:
        """Every row of any other corpus. The `held_out` ones, the same for all seeds, score its heads."""
        if corpus not in self._cleaned:
            if corpus in self.own:
                rows = self.own[corpus].read()
            else:
                rows = read_auxiliary(self.folder, corpus).rename(columns={"label": corpus})
            wanted = len(rows) // 5 if self._is_own_target(corpus) else min(len(rows) // 10, MOST_HELD_OUT)
            text = rows["text"].map(CLEANERS[self.cleaning(corpus)])
            self._cleaned[corpus] = rows.assign(raw=rows["text"], text=text, held_out=_hold_out(rows, wanted))
        return self._cleaned[corpus]

    def probe(self, name: str) -> pd.DataFrame:
        """Sentences that no model learns from, cleaned as comments are."""
        if name not in self._cleaned:
            rows = read_hatecheck(self.folder) if name == "hatecheck" else read_mentions()
            self._cleaned[name] = rows.assign(text=rows["comment"].map(clean_comment))
        return self._cleaned[name]

    def held_out(self, corpus: str, settings: Settings) -> pd.DataFrame:
        """A target's rows for validation, with each text as it was written in `raw`."""
        if corpus == "detoxis":
            return self.scored(settings).rename(columns={"comment": "raw"})
        rows = self.auxiliary(corpus).query("held_out")
        if (rows[self.own[corpus].tasks[0].name] == NO_LABEL).all():
            raise UserError(f"{corpus} has too few labelled rows or groups to hold some out. Set calibrate=false.")
        return rows

    def choose_split(self, settings: Settings) -> str:
        """Score on the test set if its labels are here, else on held-out articles."""
        if settings.split != "auto":
            return settings.split
        return "validation" if self.has("detoxis") and not self.has_test_labels() else "test"

    def candidates(self, corpus: str, settings: Settings) -> pd.DataFrame:
        """A corpus's rows that are not held out."""
        if self._is_own_target(corpus) and settings.split != "validation":
            return self.auxiliary(corpus)
        if corpus != "detoxis":
            return self.auxiliary(corpus).query("not held_out")
        comments = self.comments("train")
        return comments[~self._in_validation(settings)] if settings.split == "validation" else comments

    def training(self, corpus: str, settings: Settings) -> pd.DataFrame:
        """The rows to learn from. As in the paper, a text of which cleaning leaves nothing is not among them."""
        rows = self.candidates(corpus, settings).query("text != ''")
        if rows.empty:
            raise UserError(f"Cleaning leaves no {corpus} text to learn from. Check the files in {self.folder}.")
        return rows

    def scored(self, settings: Settings) -> pd.DataFrame:
        """The labelled comments that a run is scored on."""
        if settings.split == "validation":
            return self.comments("train")[self._in_validation(settings)]
        return self.comments("gold")

    def to_predict(self, settings: Settings) -> dict[str, pd.DataFrame]:
        """The scored comments and, even where its labels are missing, the test set: it makes the submission."""
        parts: dict[str, pd.DataFrame] = {settings.split: self.scored(settings)}
        if "test" in parts or has_detoxis(self.folder, "test"):
            parts["test"] = self.comments("test")
        return parts

    def fingerprint(self, corpus: str, settings: Settings) -> str:
        """A hash of ids, cleaned texts and labels. It tells whether a corpus changed, and nothing of what it holds."""
        key = (corpus, settings.split, settings.validation_articles)
        if key not in self._fingerprints:
            if corpus == "detoxis":
                tables = [self.candidates(corpus, settings), self.scored(settings), *self.to_predict(settings).values()]
            else:
                tables = [self.probe(corpus) if corpus in PROBES else self.auxiliary(corpus)]
            self._fingerprints[key] = hash_tables(tables)
        return self._fingerprints[key]

    def _is_own_target(self, corpus: str) -> bool:
        return corpus in self.own and self.own[corpus].role == "target"

    def _in_validation(self, settings: Settings) -> pd.Series:
        article = self.comments("train")["article"]
        present = list(article.unique())
        usual = VALIDATION_ARTICLES if set(VALIDATION_ARTICLES) <= set(present) else present[::4]
        chosen = settings.validation_articles or usual
        if not set(chosen) < set(present):
            raise UserError(
                f"Cannot hold out the articles {', '.join(chosen)}. Set validation_articles to some, but not all, of "
                f"the training set's: {', '.join(present)}."
            )
        return article.isin(chosen)


def fold_of(comments: pd.DataFrame) -> np.ndarray:
    """Each comment's fold, from 1. Whole articles are dealt out, largest first, each to the smallest fold so far."""
    sizes = comments["article"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    if len(sizes) < FOLDS:
        raise UserError(f"{FOLDS} folds by article need {FOLDS} articles, and the training set has {len(sizes)}.")
    filled, folds = np.zeros(FOLDS), {}
    for article, size in sizes.items():
        folds[article] = 1 + filled.argmin()
        filled[filled.argmin()] += size
    return comments["article"].map(folds).to_numpy(int)


def hash_tables(tables: list[pd.DataFrame]) -> str:
    cleaned = [table.drop(columns=["comment", "raw"], errors="ignore") for table in tables]
    text = "".join(table.to_csv(index=False, lineterminator="\n") for table in cleaned)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _hold_out(rows: pd.DataFrame, wanted: int) -> np.ndarray:
    """Whole groups in a fixed random order, until `wanted` rows are reached, but never every group."""
    group = pd.factorize(rows["group"])[0] if "group" in rows else np.arange(len(rows))
    # RandomState, unlike default_rng, promises the same draws in every NumPy version.
    rank = np.random.RandomState(0).permutation(group.max() + 1)[group]
    sizes = np.bincount(rank)
    return ((sizes.cumsum() - sizes)[rank] < wanted) & (rank < rank.max())
