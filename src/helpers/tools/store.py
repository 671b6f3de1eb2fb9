"""Stored steps: folders that are written once, never changed, and found again by their recipe.

A recipe says how a step is made. Its inputs say from what: the data's hash and the encoder's revision. A machine that
has the inputs accepts only a step that was made from the same ones. A machine that lacks them takes the newest.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from helpers.errors import UserError
from helpers.tools.files import atomically, locked, remove

FORMAT = 1
RECORD = "record.json"


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


@dataclass
class Stored:
    folder: Path
    computed_now: bool = False

    @cached_property
    def record(self) -> dict[str, Any]:
        path = self.folder / RECORD
        try:
            record = json.loads(path.read_text(encoding="utf-8"))
            version = record["format"]
        except OSError, ValueError, KeyError, TypeError:
            raise UserError(
                f"{path} is missing or damaged. Restore it, or delete its folder to redo that step."
            ) from None
        if version != FORMAT:
            raise UserError(f"{path} has format {version}, and this version reads {FORMAT}. Upgrade detoxis-mtl.")
        return record


@dataclass
class Step:
    name: str  # a relative path, such as runs/5/seed1
    recipe: dict[str, Any]
    inputs: dict[str, str]  # those that are at hand

    @property
    def prefix(self) -> str:
        return f"{self.name}-{digest(self.recipe)}"

    @property
    def path(self) -> str:
        return f"{self.prefix}-{digest(self.inputs)[:6]}"


class Store:
    def __init__(self, root: Path, on_change: Callable[[Path], None]) -> None:
        self.root, self.on_change = root, on_change

    def find(self, step: Step) -> Stored | None:
        candidates = [Stored(folder) for folder in self.root.glob(f"{step.prefix}-*")]
        matching = [stored for stored in candidates if step.inputs.items() <= stored.record["inputs"].items()]
        newest = max(matching, key=lambda stored: stored.record["finished"], default=None)
        if newest and self._scratch(newest.folder.relative_to(self.root)).exists():
            # Its maker was stopped, or is still busy, between storing the step and tidying up.
            return self.make(Step(step.name, step.recipe, newest.record["inputs"]), compute=None)
        return newest

    def make(self, step: Step, compute: Callable[[Path, Path], dict[str, Any]] | None) -> Stored:
        """Store a step, unless another process gets there first.

        `compute` takes a folder to fill, and a scratch folder that outlives a crash. It returns the record's fields.
        """
        folder, scratch = self.root / step.path, self._scratch(step.path)
        with locked(scratch.with_suffix(".lock"), step.name):
            stored = Stored(folder, computed_now=not folder.exists())
            if compute and stored.computed_now:
                with atomically(folder, drafts=scratch) as draft:
                    draft.mkdir()
                    record = {"format": FORMAT, "recipe": step.recipe, "inputs": step.inputs}
                    record |= compute(draft, scratch / "checkpoints") | {"finished": datetime.now(UTC).isoformat()}
                    (draft / RECORD).write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
            with locked(self.root / ".work" / "store.lock"):
                self.on_change(self.root)
            remove(scratch)
        return stored

    def _scratch(self, path: Path | str) -> Path:
        return self.root / ".work" / Path(path).as_posix().replace("/", "-")
