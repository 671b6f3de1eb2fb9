"""From tokenised corpora to batches: which texts meet in a step, and how they are packed into one row."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from helpers.settings import Settings


@dataclass
class Examples:
    """One corpus, ready to learn from: each text's token ids and, for each of its tasks, each text's label."""

    corpus: str
    tokens: list[list[int]]
    labels: dict[str, np.ndarray] = field(default_factory=dict)

    def take(self, rows: np.ndarray) -> Examples:
        labels = {task: values[rows] for task, values in self.labels.items()}
        return Examples(self.corpus, [self.tokens[row] for row in rows], labels)


@dataclass
class Draw:
    """What one training step sees: some rows of one corpus, and the tasks that learn from them."""

    examples: Examples
    rows: np.ndarray
    tasks: tuple[str, ...]

    @property
    def tokens(self) -> list[list[int]]:
        return [self.examples.tokens[row] for row in self.rows]


@dataclass
class Batch:
    """Texts laid end to end. Text i holds the tokens from `bounds[i]` up to `bounds[i + 1]`."""

    token_ids: Tensor
    positions: Tensor  # start again from 0 in each text
    bounds: Tensor
    first_tokens: Tensor  # where each real text starts
    lengths: list[int]  # kept on the host, so that reading them never waits for a GPU


def random_stream(seed: int, *purpose: object) -> np.random.Generator:
    """Each purpose has its own stream, so adding a task to a run leaves the other tasks' draws as they were."""
    return np.random.default_rng([seed, zlib.crc32(repr(purpose).encode())])


def draw_epoch(corpora: Sequence[Examples], settings: Settings, seed: int, epoch: int) -> list[Draw]:
    """Cut each corpus into random batches, then shuffle them all: a corpus gets steps in proportion to its size."""
    draws = []
    for examples in corpora:
        cap = None if examples is corpora[0] else settings.auxiliary_cap  # the first corpus is the target
        tasks = tuple(examples.labels)
        passes = [(task,) for task in tasks] if settings.detoxis_heads == "separate" else [tasks]
        stream = random_stream(seed, "rows", examples.corpus, epoch)
        for heads in passes:
            rows = stream.permutation(len(examples.tokens))[:cap]
            for start in range(0, len(rows), settings.batch_size):
                draws.append(Draw(examples, rows[start : start + settings.batch_size], heads))
    return [draws[index] for index in random_stream(seed, "order", epoch).permutation(len(draws))]


def pack(texts: Sequence[Sequence[int]], device: torch.device | str = "cpu", multiple: int = 1) -> Batch:
    """Join tokenised texts into one row. One last filler, which no head reads, rounds its length up to a multiple."""
    filler = [texts[0][0]] * (-sum(map(len, texts)) % multiple)
    row = [*texts, filler] if filler else texts
    lengths = [len(text) for text in row]
    positions = np.concatenate([np.arange(length) for length in lengths])
    bounds = send(np.cumsum([0, *lengths], dtype=np.int32), device)
    return Batch(send(np.concatenate(row), device), send(positions, device), bounds, bounds[: len(texts)], lengths)


def send(array: np.ndarray, device: torch.device | str) -> Tensor:
    tensor = torch.from_numpy(array)
    if torch.device(device).type == "cuda":  # a copy from pinned memory does not wait for the GPU's queue
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)
