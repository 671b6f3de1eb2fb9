"""Cheaper training, in which only the encoder's top layers learn.

The layers below never change, so each text passes through them once, and every training starts from those states.
"""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, pairwise

import torch
from torch import Tensor

from helpers.batches import Batch, Examples, pack
from helpers.encoder import Encoder
from helpers.hardware import Hardware
from helpers.predictions import in_batches


class TopLayers(Encoder):
    """A copy of an encoder's last layers. Its "token ids" are row numbers in a table of the states below them."""

    def __init__(self, encoder: Encoder, layers: int, states: Tensor) -> None:
        super().__init__(replace(encoder.shape, vocabulary=1, positions=1, layers=0))
        self.layers = copy.deepcopy(encoder.layers[-layers:])
        self.states = states

    def embed(self, batch: Batch, dropout: float = 0.0) -> Tensor:
        return self.states[batch.token_ids]

    @contextmanager
    def only_words(self, token_ids: Tensor) -> Iterator[None]:
        yield  # no word's vector learns


def top_of(
    encoder: Encoder, layers: int, corpora: Sequence[Examples], hardware: Hardware
) -> tuple[Encoder, Sequence[Examples]]:
    """A copy of the top layers, and the corpora in the form that it reads."""
    states, rows = states_below(encoder, layers, [text for examples in corpora for text in examples.tokens], hardware)
    bounds = pairwise(accumulate((len(examples.tokens) for examples in corpora), initial=0))
    corpora = [
        replace(examples, tokens=rows[start:end]) for examples, (start, end) in zip(corpora, bounds, strict=True)
    ]
    return TopLayers(encoder, layers, states), corpora


def states_below(
    encoder: Encoder, layers: int, texts: Sequence[list[int]], hardware: Hardware, first_row: int = 0
) -> tuple[Tensor, list[list[int]]]:
    """What enters the top layers, with a row for every token of every text, and each text's row numbers."""
    encoder.to(hardware.device)

    def read(some: Sequence[list[int]]) -> Tensor:
        with torch.no_grad(), hardware.autocast():
            batch = pack(some, hardware.device, hardware.row_multiple)
            hidden = encoder.embed(batch)
            for layer in encoder.layers[:-layers]:
                hidden = layer(hidden, batch, dropout=0.0, first_tokens_only=False)
            return hidden[: sum(map(len, some))]  # less the filler

    states = hardware.map(read, list(in_batches(texts)))
    bounds = accumulate(map(len, texts), initial=first_row)
    return torch.cat(states), [list(range(start, end)) for start, end in pairwise(bounds)]
