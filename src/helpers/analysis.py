"""Tables that set finished runs side by side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.tools.results import OutOfFold, Result

type Runs = dict[str, list[Result]]  # each run's results, one for each seed


def score_table(runs: Runs) -> pd.DataFrame:
    """The five metrics of every run and seed, and the corpora that it had to do without."""
    rows = [
        {"run": name, "seed": result.seed, **result.scores, "left out": ", ".join(result.record["left_out"])}
        for name, results in runs.items()
        for result in results
    ]
    table = pd.DataFrame(rows).set_index(["run", "seed"])
    return table if table["left out"].ne("").any() else table.drop(columns="left out")


def mean_scores(runs: Runs) -> pd.DataFrame:
    return score_table(runs).groupby("run", sort=False).mean(numeric_only=True)


def seed_spread(scores: pd.DataFrame) -> pd.Series:
    """Each score's standard deviation between the seeds of a run, pooled over runs. NaN if no run has two seeds."""
    runs = scores.groupby("run")
    return ((scores - runs.transform("mean")).pow(2).sum() / (len(scores) - runs.ngroups)).pow(0.5)


def head_scores(results: list[Result]) -> pd.DataFrame:
    """How each head of a run does at its own task, averaged over the seeds."""
    tables = [pd.DataFrame(result.record["head_scores"]).T for result in results]
    return pd.concat(tables).groupby(level=0, sort=False).mean().astype({"rows": int}).rename_axis("head")


def mean_losses(results: list[Result]) -> pd.DataFrame:
    return pd.concat(result.losses() for result in results).groupby("epoch").mean()


def answers(results: Sequence[Result | OutOfFold], subtask: int) -> np.ndarray:
    """A row for each seed, and a column for each scored comment."""
    return np.stack([result.answers(subtask) for result in results])


def toxic_probabilities(results: Sequence[Result | OutOfFold]) -> np.ndarray:
    """Laid out as `answers` is."""
    return np.stack([result.probabilities()["toxicity"] for result in results])
