"""Helpers for the DETOXIS 2021 reproduction study."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from helpers.predictor.scoring import Predictor

# torch's idle threads spin for a long time by default. If any other program then wants a core, they spin in the way of
# the thread that they wait for, and training slows several times over. torch reads this when it is first imported.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")


def load_model(path: str | Path, device: str = "auto", precision: str = "auto") -> "Predictor":
    """Open a folder that `detoxis train --save` wrote. Call `.predict(texts)` or `.explain(text)` on the result."""
    from helpers.predictor import folders  # only now, since it loads torch

    return folders.load_model(path, device, precision)
