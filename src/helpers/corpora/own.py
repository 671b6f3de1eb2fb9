"""Corpora that users declare in a TOML file: any labelled table, as an auxiliary task or as the target."""

import re
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from helpers.corpora.catalogue import CORPORA
from helpers.corpora.labels import number_labels, spelt_alike
from helpers.errors import UserError
from helpers.runs import NO_LABEL, PROBES, TASKS, Task
from helpers.tables import read_table, read_text
from helpers.tables.columns import name_key
from helpers.tables.comments import JSON_SUFFIXES, read_columns

MOST_LABELS = 100
TOTALS = {"total", "totals", "totales", "grandtotal", "totalgeneral", "sum", "suma"}  # as `name_key` spells them
TAKEN_NAMES = {*CORPORA, *PROBES} - {"offendes"}  # no run of the paper reads OffendES, so a user may declare it


class OwnCorpus(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: str
    file: Path  # relative to the TOML file
    text: str
    labels: list[str] = Field(min_length=1)
    group: str | None = None  # rows of one group are held out together
    positive: dict[str, list[str]] = {}  # makes a column yes-or-no: these values are yes, and all others no
    role: Literal["auxiliary", "target"] = "auxiliary"
    cleaning: Literal["social", "comment"] = "social"

    @cached_property
    def table(self) -> pd.DataFrame:
        columns = [self.text, *self.labels, *([self.group] if self.group else [])]
        if self.file.suffix.lower() in (".xlsx", *JSON_SUFFIXES):
            return read_columns(self.file, columns)
        return read_table(self.file, columns)

    @cached_property
    def with_text(self) -> pd.DataFrame:
        """The rows that can be examples. The cells of a row of totals or units would each add a false label."""
        rows = self.table[self.table[self.text].str.strip() != ""]
        if rows.empty:
            raise UserError(f"{self.file}: the column {self.text} is empty. Check `text` of {self.name}.")
        if name_key(rows[self.text].iloc[-1]) in TOTALS:
            raise UserError(
                f"{self.file}, line {rows.index[-1]}: this looks like a row of totals. Remove it or, if it is an "
                "example, move it up."
            )
        return rows

    @cached_property
    def tasks(self) -> list[Task]:
        return [self._task(column) for column in self.labels]

    def read(self) -> pd.DataFrame:
        """`text`, a column of class numbers for each task, and perhaps `group`. An empty label is -1."""
        rows = pd.DataFrame({"text": self.with_text[self.text].str.strip()})
        for column, task in zip(self.labels, self.tasks, strict=True):
            rows[task.name] = number_labels(self.file, self._cells(column), task, may_be_empty=True)
        if self.group:
            rows["group"] = spelt_alike(self.with_text[self.group])
        useful = (rows[[task.name for task in self.tasks]] != NO_LABEL).any(axis=1)
        rows = rows[useful].reset_index(drop=True)
        lacking = {"text": len(self.table) - len(self.with_text), "label": (~useful).sum()}
        rows.attrs["notes"] = [
            f"rows with no {what} passed over: {count:,}" for what, count in lacking.items() if count
        ]
        return rows

    def _cells(self, column: str) -> pd.Series:
        cells = self.with_text[column].str.strip()
        if column not in self.positive:
            return cells
        values, positive = spelt_alike(cells), spelt_alike(pd.Series(self.positive[column], dtype=str))
        if absent := sorted(set(positive) - set(values)):
            raise UserError(
                f"{self.file}: no row has {absent[0]!r} as its {column}. Correct `positive` of {self.name}."
            )
        return values.isin(positive).astype(int).astype(str).where(values != "", "")

    def _task(self, column: str) -> Task:
        cells = self._cells(column)
        first_spelling = cells.groupby(spelt_alike(cells)).first().drop("", errors="ignore")
        if not 2 <= len(first_spelling) <= MOST_LABELS:
            raise UserError(
                f"{self.file}: the column {column} has {len(first_spelling):,} different labels, and a task needs from "
                f"2 to {MOST_LABELS}. Check `labels` of {self.name}."
            )
        labels = tuple(key if key.isdecimal() else spelling for key, spelling in first_spelling.items())
        return Task(re.sub(r"\W+", "_", f"{self.name}_{column}"), self.name, labels)


def read_declarations(path: Path) -> dict[str, OwnCorpus]:
    """Each table of the file, such as `[my_corpus]`, declares a corpus of that name."""
    try:
        declarations = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from None
    corpora = {name: _declared(path, name, fields) for name, fields in declarations.items()}
    names = [task.name for corpus in corpora.values() for task in corpus.tasks] + list(TASKS)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"{path}: two tasks would be named {repeated[0]}. Rename a corpus, or list each column once.")
    if not corpora or sum(corpus.role == "target" for corpus in corpora.values()) > 1:
        raise UserError(f"{path} must declare at least one corpus, and at most one whose role is target.")
    return corpora


def _declared(path: Path, name: str, fields: object) -> OwnCorpus:
    if not isinstance(fields, dict):
        raise UserError(f"{path}: put {name} under a heading that names its corpus, such as [my_corpus].")
    if name in TAKEN_NAMES or not re.fullmatch(r"[\w-]+", name):
        raise UserError(f"{path}: rename [{name}]. A name is letters, digits, _ and -, and not that of a study corpus.")
    labels = {"labels": [fields["labels"]]} if isinstance(fields.get("labels"), str) else {}
    try:
        corpus = OwnCorpus.model_validate(fields | labels | {"name": name})
    except ValidationError as error:
        problems = "; ".join(f"{problem['loc'][0]}: {problem['msg'].lower()}" for problem in error.errors())
        keys = ", ".join(list(OwnCorpus.model_fields)[1:])
        raise UserError(f"{path}, [{name}]: {problems}. The keys are {keys}.") from None
    if unknown := [column for column in corpus.positive if column not in corpus.labels]:
        raise UserError(f"{path}, [{name}]: positive names the column {unknown[0]}, which is not among `labels`.")
    corpus.file = path.parent / corpus.file.expanduser()
    return corpus
