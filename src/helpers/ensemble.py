"""An ensemble of a run's seeds: the mean of their stored probabilities, decided by that run's rules."""

from pathlib import Path
from typing import Any

from helpers.study import Study
from helpers.tools.results import Result
from helpers.tools.store import Step


def ensemble(study: Study, members: list[Result]) -> Result:
    """It is stored as a run of its own, with seed 0, so that summary.csv lists every scoring of the test set."""
    first = members[0]
    run, name = first.run.partition("+")[0], f"{first.run}-ensemble"
    recipe = first.record["recipe"] | {"run": name, "seed": 0, "members": [member.folder.name for member in members]}

    def average(folder: Path, _scratch: Path) -> dict[str, Any]:
        from helpers.tools.recording import write_answers

        parts = [part.name for part in first.folder.iterdir() if part.is_dir()]
        tables = {part: sum(member.probabilities(part) for member in members) / len(members) for part in parts}
        shared = ("left_out", "corpora", "settings", "hardware", "versions")
        record = {"scores": write_answers(folder, tables, study.datasets, study.settings_of(run))}
        record |= {field: first.record[field] for field in shared}
        return record | {field: sum(member.record[field] for member in members) for field in ("tokens", "seconds")}

    step = Step(f"runs/{name}/seed0", recipe, first.record["inputs"])
    if not (stored := study.store.find(step)):
        study.require(["detoxis"])
        stored = study.store.make(step, average)
    return Result(stored.folder, stored.computed_now)
