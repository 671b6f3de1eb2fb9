"""What every notebook starts with: a study made from its parameters, which says what it reuses and what it computes."""

import ast
import inspect
import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from helpers import figures
from helpers.analysis import Runs
from helpers.errors import UserError
from helpers.runs import AUXILIARY, PROBES
from helpers.settings import unknown_name
from helpers.study import Study
from helpers.tools.store import Step, Stored, digest

PARAMETERS = tuple(inspect.signature(Study).parameters)


class NotebookStudy(Study):
    def load(self, *names: str, beside: str | None = None) -> Runs:
        """Every seed of these runs and of one to compare with, trained unless stored. The parameter `runs` can veto."""
        if not set(names) & set(self.runs):
            about = f"run {' and '.join(names)}" if names else "the paper's runs"
            raise UserError(f"This notebook is about {about}, which `runs` leaves out.")
        chosen = [name for name in self.runs if name in (beside, *names)]
        self.pending(chosen)
        runs: Runs = {name: [] for name in chosen}
        for name, seed in self.jobs(chosen):
            runs[name].append(result := self.result(name, seed))
            took = f"{result.record['seconds'] / 60:.1f} min on {result.record['hardware']}"
            print(f"Run {name}, seed {seed}: {'computed' if result.computed_now else 'reused'} (trained in {took})")
        return runs

    def table(
        self,
        compute: Callable[..., pd.DataFrame],
        *sources: str,
        runs: Mapping[str, Sequence[Stored]] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """The table that `compute` makes from restricted data: stored, so that it replays without that data.

        A source is `train`, `scored`, `whole_train` (with any validation articles), an auxiliary corpus or a probe.
        `compute` gets their cleaned tables, then any `runs` and `options`. A change to it or to those is a new step.
        """
        corpora = [source if source in (*AUXILIARY, *PROBES) else "detoxis" for source in sources]
        recipe = {
            "profile": self.profile.name,
            "code": digest(inspect.getsource(compute).strip()),
            "sources": sources,
            "options": options,
            "split": [self.settings.split, self.settings.validation_articles],
            "runs": [result.folder.name for results in (runs or {}).values() for result in results],
        }
        step = Step(f"tables/{compute.__name__.strip('<>')}", recipe, self.hashes(corpora))

        def write(folder: Path, _scratch: Path) -> dict[str, Any]:
            table = compute(*map(self._source, sources), *([runs] if runs else []), **options)
            (folder / "table.json").write_text(table.to_json(orient="table", indent=1), encoding="utf-8")
            return {"columns": table.columns.name}

        if not (stored := self.store.find(step)):
            self.require(corpora)
            stored = self.store.make(step, write)
        print(f"Table {compute.__name__}: {'computed' if stored.computed_now else 'reused'}")
        text = (stored.folder / "table.json").read_text(encoding="utf-8")
        table = pd.read_json(io.StringIO(text), orient="table", precise_float=True)
        return table.rename_axis(columns=stored.record["columns"])

    def conclude(self, text: str) -> None:
        say(text + ("\n\n*These scores come from the sample, so they are not findings.*" if self.is_sample else ""))

    def _source(self, name: str) -> pd.DataFrame:
        if name in PROBES:
            return self.datasets.probe(name).copy()
        if name == "whole_train":
            return self.datasets.comments("train").copy()
        if name == "train":
            return self.datasets.candidates("detoxis", self.settings).copy()
        return (self.datasets.scored(self.settings) if name == "scored" else self.datasets.auxiliary(name)).copy()


def open_study(namespace: dict[str, Any]) -> NotebookStudy:
    """Make the study from the `parameters` cell, given the notebook's `globals()`."""
    check_parameters(namespace, PARAMETERS)
    study = NotebookStudy(**{name: namespace[name] for name in PARAMETERS})
    figures.use_style()
    pd.set_option("display.precision", 3, "display.max_colwidth", 120)
    print(study.describe())
    return study


def check_parameters(namespace: dict[str, Any], known: tuple[str, ...]) -> None:
    """papermill only warns of a misspelt parameter, and would then run for hours with the default."""
    injected = "\n".join(cell for cell in namespace.get("In", []) if cell.startswith("# Parameters\n"))
    for node in ast.walk(ast.parse(injected)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id not in known:
            raise unknown_name("parameter", node.id, known)


def with_blanks(table: pd.DataFrame, digits: int = 3) -> pd.DataFrame:
    """For display: an empty cell where there is no value, in place of NaN."""
    cells = table.astype(object).where(table.notna(), "")
    return cells.map(lambda value: f"{value:.{digits}f}" if isinstance(value, float) else value)


def say(text: str) -> None:
    display(Markdown(text))


def source(*objects: Any) -> None:
    """Show the real code, so that the notebook never holds a second copy of it."""
    say("```python\n" + "\n\n".join(textwrap.dedent(inspect.getsource(item)) for item in objects) + "```")
