"""BERT's encoder, written for packed rows. It computes what the stock model does, and a test holds it to that."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from helpers.attention import attend
from helpers.batches import Batch


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    positions: int
    first_position: int  # RoBERTa keeps its first positions for padding
    token_types: int
    width: int
    inner_width: int
    heads: int
    layers: int
    norm_epsilon: float
    activation: Callable[[Tensor], Tensor]


def add_dropped(residual: Tensor, update: Tensor, rate: float) -> Tensor:
    """`residual + dropout(update)`, which may overwrite `update`."""
    if rate == 0 or not update.is_cpu:
        return residual + F.dropout(update, rate)
    # A coin for every value is slow on a CPU, so draw only the places to drop. With a Poisson number of uniform
    # draws, each value is hit independently, and with probability `rate` exactly.
    draws = int(torch.poisson(torch.tensor(-math.log1p(-rate) * update.numel())))
    update.put_(torch.randint(update.numel(), (draws,)), update.new_zeros(draws))
    return torch.add(residual, update, alpha=1 / (1 - rate))


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.query = nn.Linear(shape.width, shape.width)
        self.key = nn.Linear(shape.width, shape.width)
        self.value = nn.Linear(shape.width, shape.width)
        self.merge = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.widen = nn.Linear(shape.width, shape.inner_width)
        self.narrow = nn.Linear(shape.inner_width, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)

    def forward(self, hidden: Tensor, batch: Batch, dropout: float, first_tokens_only: bool) -> Tensor:
        by_head = (self.shape.heads, -1)
        inputs = hidden.to(self.key.weight.dtype)  # rounded once for all three projections
        key, value = self.key(inputs).unflatten(1, by_head), self.value(inputs).unflatten(1, by_head)
        if first_tokens_only:
            inputs = hidden = hidden.index_select(0, batch.first_tokens)
        attended = attend(self.query(inputs).unflatten(1, by_head), key, value, batch).flatten(1)
        hidden = self.attention_norm(add_dropped(hidden, self.merge(attended), dropout))
        update = self.narrow(self.shape.activation(self.widen(hidden)))
        return self.output_norm(add_dropped(hidden, update, dropout))


class Encoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.vocabulary, shape.width)
        self.positions = nn.Embedding(shape.positions, shape.width)
        self.token_types = nn.Embedding(shape.token_types, shape.width) if shape.token_types else None
        self.embedding_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.row_of_token: Tensor | None = None

    def forward(self, batch: Batch, dropout: float = 0.0) -> Tensor:
        """One vector for each text: the last hidden state of its first token, [CLS]."""
        hidden = self.embed(batch, dropout)
        for layer in self.layers:
            # Nothing reads the other tokens' last states, so the last layer does not compute them.
            hidden = layer(hidden, batch, dropout, first_tokens_only=layer is self.layers[-1])
        return hidden

    def embed(self, batch: Batch, dropout: float = 0.0) -> Tensor:
        rows = batch.token_ids if self.row_of_token is None else self.row_of_token[batch.token_ids]
        hidden = self.words(rows) + self.positions(batch.positions + self.shape.first_position)
        if self.token_types is not None:
            hidden = hidden + self.token_types.weight[0]
        return add_dropped(hidden.new_zeros(()), self.embedding_norm(hidden), dropout)

    def linears(self) -> dict[str, nn.Linear]:
        return {name: module for name, module in self.named_modules() if isinstance(module, nn.Linear)}

    @contextmanager
    def only_words(self, token_ids: Tensor) -> Iterator[None]:
        """Show the optimiser just these rows of the vocabulary, and write them back afterwards.

        A row that no text uses gets no gradient, so AdamW would leave it as it is, at the price of visiting it in
        every step. In XLM-R such rows are more than half of all weights.
        """
        whole = self.words
        self.words = nn.Embedding.from_pretrained(
            whole.weight.detach()[token_ids], freeze=False, sparse=token_ids.is_cpu
        )
        self.row_of_token = token_ids.new_full((self.shape.vocabulary,), -1)
        self.row_of_token[token_ids] = torch.arange(len(token_ids), device=token_ids.device)
        try:
            yield
        finally:
            whole.weight.detach()[token_ids] = self.words.weight.detach()
            self.words, self.row_of_token = whole, None
