"""The file that an interrupted training goes on from."""

import sys
import time
from pathlib import Path
from typing import Any

import torch

from helpers.errors import UserError
from helpers.tools.files import atomically, remove


class CheckpointFile:
    """Its path must depend on all that decides the training, and its user must hold that training's lock."""

    def __init__(self, path: Path, minutes: float) -> None:
        self.path, self.seconds, self.saved_at = path, 60 * minutes, time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self.saved_at >= self.seconds

    def save(self, state: dict[str, Any]) -> None:
        with atomically(self.path) as draft, draft.open("wb") as file:
            try:
                torch.save(state, file)
            except RuntimeError as error:  # torch wraps the OSError of a full disk
                raise (error.__context__ or error) from None
        self.saved_at = time.monotonic()

    def load(self) -> dict[str, Any] | None:
        for draft in self.path.parent.glob(".partial-*"):  # left by a process that was killed while saving
            remove(draft)
        self.saved_at = time.monotonic()
        if not self.path.exists():
            return None
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
        except RuntimeError, OSError, EOFError:
            raise UserError(f"The checkpoint {self.path} is damaged. Delete it, and that training restarts.") from None
        print(f"Resuming from the checkpoint at step {len(state['history']['losses'])}.", file=sys.stderr)
        return state
