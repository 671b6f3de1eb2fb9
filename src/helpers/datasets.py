"""The corpora once cleaned, and which of their rows are learnt from and which are scored."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.corpora import has_corpus, has_detoxis, read_auxiliary, read_detoxis
from helpers.errors import UserError
from helpers.preprocessing import clean_comment, clean_social
from helpers.settings import Settings

# In the real training set these hold a quarter of the comments, and are about as toxic as the test set.
VALIDATION_ARTICLES = ("3", "4", "8", "17")
MOST_HELD_OUT = 500


class Datasets:
    """A data folder. Each corpus is read and cleaned once. Its tables have a `text` column, and one for each task."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cleaned: dict[str, pd.DataFrame] = {}
        self._fingerprints: dict[tuple, str] = {}

    def has(self, corpus: str) -> bool:
        return has_detoxis(self.folder, "train") if corpus == "detoxis" else has_corpus(self.folder, corpus)

    def has_test_labels(self) -> bool:
        return has_detoxis(self.folder, "gold")

    def comments(self, part: str) -> pd.DataFrame:
        """Every DETOXIS comment of the part `train`, `test` or `gold`."""
        if part not in self._cleaned:
            comments = read_detoxis(self.folder, part)
            self._cleaned[part] = comments.assign(text=comments["comment"].map(clean_comment))
        return self._cleaned[part]

    def auxiliary(self, corpus: str) -> pd.DataFrame:
        """Every row of an auxiliary corpus. The `held_out` ones, the same for all seeds, score its head."""
        if corpus not in self._cleaned:
            rows = read_auxiliary(self.folder, corpus)
            # RandomState, unlike default_rng, promises the same draws in every NumPy version.
            rank = np.random.RandomState(0).permutation(len(rows))
            held_out = rank < min(len(rows) // 10, MOST_HELD_OUT)
            cleaned = rows.assign(raw=rows["text"], text=rows["text"].map(clean_social), held_out=held_out)
            self._cleaned[corpus] = cleaned.rename(columns={"label": corpus})
        return self._cleaned[corpus]

    def choose_split(self, settings: Settings) -> str:
        """Score on the test set if its labels are here, else on held-out articles."""
        if settings.split != "auto":
            return settings.split
        return "validation" if self.has("detoxis") and not self.has_test_labels() else "test"

    def candidates(self, corpus: str, settings: Settings) -> pd.DataFrame:
        """A corpus's rows that are not held out."""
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
                tables = [self.auxiliary(corpus)]
            cleaned = [table.drop(columns=["comment", "raw"], errors="ignore") for table in tables]
            text = "".join(table.to_csv(index=False, lineterminator="\n") for table in cleaned)
            self._fingerprints[key] = hashlib.sha256(text.encode()).hexdigest()[:16]
        return self._fingerprints[key]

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
