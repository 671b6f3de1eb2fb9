"""A trained model with all that it needs to score raw texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from tokenizers import Tokenizer
from tqdm import tqdm

from helpers.errors import UserError
from helpers.hardware import Hardware
from helpers.limits import MAX_COMMENT_CHARACTERS
from helpers.model import MultiTaskModel
from helpers.predictions import TOKENS_PER_BATCH, predict
from helpers.predictor.calibration import Calibration
from helpers.predictor.explanations import Explanation, explain
from helpers.predictor.int8 import with_int8
from helpers.predictor.windows import windows
from helpers.preprocessing import CLEANERS
from helpers.runs import LEVEL, TOXICITY, Task

TEXTS_PER_CHUNK = 256
FEWEST_TOKENS, MOST_TOKENS = 64, 512  # in a batch on a CPU. More would leave the cache.


@dataclass
class Predictor:
    model: MultiTaskModel
    tokenizer: Tokenizer
    hardware: Hardware
    tasks: list[Task]  # the heads whose answers are shown; the first is the target
    cleaning: str
    max_length: int
    calibration: dict[str, Calibration] = field(default_factory=dict)
    threshold: float = 0.5

    def __post_init__(self) -> None:
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self._first, self._last = self.tokenizer.encode("").ids

    def predict(self, texts: str | Iterable[str | None]) -> pd.DataFrame:
        """A row for each text, in order. A blank or missing text gets a row of missing values."""
        given = _as_texts(texts)
        filled = given[given.str.strip() != ""]
        table = self.decide(self.probabilities(filled.tolist())).set_axis(filled.index).reindex(given.index)
        return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table

    def explain(self, text: str) -> Explanation:
        """Which words drove the target's score."""
        return explain(self, _as_texts([text])[0])

    def in_int8(self, weights: dict[str, torch.Tensor]) -> Predictor:
        """The same predictor on the CPU, with these weights for the encoder's linear layers."""
        return replace(
            self, model=with_int8(self.model, weights), hardware=Hardware(torch.device("cpu"), torch.float32)
        )

    def probabilities(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """For each task, each text's calibrated probability of each label."""
        chunks = [{task.name: np.empty((0, len(task.labels))) for task in self.tasks}]
        with tqdm(total=len(texts), unit="text", delay=5, disable=len(texts) <= 2 * TEXTS_PER_CHUNK) as bar:
            for start in range(0, len(texts), TEXTS_PER_CHUNK):
                cleaned = [self.clean(text) for text in texts[start : start + TEXTS_PER_CHUNK]]
                encodings = self.tokenizer.encode_batch_fast(cleaned, add_special_tokens=False)
                chunks.append(self._read_whole([encoding.ids for encoding in encodings]))
                bar.update(len(cleaned))
        return {task.name: np.concatenate([chunk[task.name] for chunk in chunks]) for task in self.tasks}

    def decide(self, probabilities: dict[str, np.ndarray]) -> pd.DataFrame:
        target = self.tasks[0]
        columns: dict[str, Any] = {}
        for task in self.tasks:
            values = probabilities[task.name]
            if task == LEVEL:  # the decision settles whether the level is 0; this head says how high it is if not
                columns[task.name] = columns[TOXICITY.name] * (1 + values[:, 1:].argmax(axis=1))
            elif task.is_yes_or_no:
                columns["p_toxic" if task == TOXICITY else f"p_{task.name}"] = shown = values[:, 1].round(4)
                if task == target:  # from the rounded value, so that anyone can check it against the threshold
                    columns[task.name] = pd.array((shown >= self.threshold).astype(int), dtype="Int64")
            else:
                columns[task.name] = pd.array(np.array(task.labels)[values.argmax(axis=1)], dtype="string")
                columns |= {f"p_{task.name}_{label}": values[:, at].round(4) for at, label in enumerate(task.labels)}
        return pd.DataFrame(columns)

    def clean(self, text: str) -> str:
        return CLEANERS[self.cleaning](text)

    def windows(self, tokens: list[int]) -> list[slice]:
        return windows(len(tokens), room=self.max_length - 2)

    def read(self, pieces: Sequence[list[int]]) -> dict[str, np.ndarray]:
        """Calibrated probabilities of token sequences that each fit the encoder."""
        order = np.argsort([len(piece) for piece in pieces])  # texts of one length share their attention calls
        texts = [[self._first, *pieces[at], self._last] for at in order.tolist()]
        raw = predict(self.model, texts, self.tasks, self.hardware, self._batch_tokens(sum(map(len, texts))))
        return {name: self.calibrated(name, values[order.argsort()]) for name, values in raw.items()}

    def calibrated(self, task: str, probabilities: np.ndarray) -> np.ndarray:
        return self.calibration.get(task, Calibration()).apply(probabilities)

    def _batch_tokens(self, tokens: int) -> int:
        if self.hardware.device.type != "cpu":
            return TOKENS_PER_BATCH
        two_for_each_core = tokens // (2 * torch.get_num_threads())
        return min(max(two_for_each_core, FEWEST_TOKENS), MOST_TOKENS)

    def _read_whole(self, texts: list[list[int]]) -> dict[str, np.ndarray]:
        pieces = [[tokens[window] for window in self.windows(tokens)] for tokens in texts]
        by_window = self.read([piece for text in pieces for piece in text])
        counts = np.array([len(text) for text in pieces])
        starts, by_text = counts.cumsum() - counts, {}
        for task in self.tasks:
            values = by_window[task.name]
            if task.is_yes_or_no or task == LEVEL:  # a text is as toxic as its worst stretch
                strength = values @ np.arange(len(task.labels))
                order = np.lexsort((-strength, np.repeat(np.arange(len(texts)), counts)))
                by_text[task.name] = values[order[starts]]
            else:
                by_text[task.name] = np.add.reduceat(values, starts) / counts[:, None]
        return by_text


def _as_texts(texts: str | Iterable[object]) -> pd.Series:
    if isinstance(texts, pd.DataFrame | dict | bytes) or not isinstance(texts, Iterable):
        raise UserError("predict takes a text, or a list of texts such as one column of a table: table['comment'].")
    given = []
    for position, text in enumerate([texts] if isinstance(texts, str) else texts):
        if not pd.api.types.is_scalar(text) or isinstance(text, bytes):
            raise UserError(f"The item at position {position} is a {type(text).__name__}, not a text.")
        # Half of an emoji, as a cut-off JSON export leaves it, cannot be encoded for the tokenizer.
        given.append("" if pd.isna(text) else str(text).encode(errors="ignore").decode())
        if len(given[-1]) > MAX_COMMENT_CHARACTERS:
            raise UserError(f"The text at position {position} is over {MAX_COMMENT_CHARACTERS:,} characters. Split it.")
    return pd.Series(given, dtype=object)
