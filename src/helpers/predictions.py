"""From a trained model to probabilities."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import torch

from helpers.batches import pack
from helpers.hardware import Hardware
from helpers.model import MultiTaskModel
from helpers.runs import Task

TOKENS_PER_BATCH = 2048  # bounds memory, however many texts there are


def predict(
    model: MultiTaskModel,
    texts: Sequence[list[int]],
    tasks: Sequence[Task],
    hardware: Hardware,
    tokens_per_batch: int = TOKENS_PER_BATCH,
) -> dict[str, np.ndarray]:
    """For each task, the probability of each label (columns) for each tokenised text (rows)."""
    names = [task.name for task in tasks]
    model.to(hardware.device).eval()
    multiple = 1 if hardware.dtype == torch.float32 else hardware.row_multiple  # fp32's products are not compiled

    def read(batch: Sequence[list[int]]) -> dict[str, torch.Tensor]:
        with torch.no_grad(), hardware.autocast():  # both hold for the calling thread only
            return model(pack(batch, hardware.device, multiple), names)

    logits = hardware.map(read, list(in_batches(texts, tokens_per_batch)))
    return {name: torch.cat([batch[name] for batch in logits]).softmax(1).cpu().numpy() for name in names}


def in_batches(texts: Sequence[list[int]], most_tokens: int = TOKENS_PER_BATCH) -> Iterator[Sequence[list[int]]]:
    start = tokens = 0
    for index, text in enumerate(texts):
        if tokens and tokens + len(text) > most_tokens:
            yield texts[start:index]
            start, tokens = index, 0
        tokens += len(text)
    yield texts[start:]


def as_table(probabilities: dict[str, np.ndarray]) -> pd.DataFrame:
    """A column for each yes-or-no head, and one for each level."""
    columns = {}
    for task, values in probabilities.items():
        if values.shape[1] == 2:
            columns[task] = values[:, 1]
        else:
            columns |= {f"{task}_{label}": column for label, column in enumerate(values.T)}
    return pd.DataFrame(columns)
