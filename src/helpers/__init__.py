"""Helpers for the DETOXIS 2021 reproduction study."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from helpers.predictor.scoring import Predictor


def load_model(path: str | Path, device: str = "auto", precision: str = "auto") -> Predictor:
    """Open a folder that `detoxis train --save` wrote. Call `.predict(texts)` or `.explain(text)` on the result."""
    from helpers.predictor import folders  # only now, since it loads torch

    return folders.load_model(path, device, precision)
