"""Attention within a packed row. Four ways to the same result: a text sees its own tokens and no others.

Keys and values have the shape (tokens, heads, head size). There is a query for every token, or one for each text.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.attention.varlen import varlen_attn

from helpers.batches import Batch


def attend(query: Tensor, key: Tensor, value: Tensor, batch: Batch) -> Tensor:
    every_token_asks = len(query) == len(key)
    if every_token_asks and query.is_cpu and query.dtype == torch.float32 and not torch.is_grad_enabled():
        return attend_text_by_text(query, key, value, batch)
    if every_token_asks and query.is_cpu:
        return attend_in_groups(query, key, value, batch)
    if every_token_asks and query.is_cuda and query.dtype == torch.bfloat16 and query.shape[-1] % 8 == 0:
        return attend_variable_length(query, key, value, batch)
    return attend_with_mask(query, key, value, batch)


def attend_with_mask(query: Tensor, key: Tensor, value: Tensor, batch: Batch) -> Tensor:
    """The definition: one call over the whole row, with a mask between the texts. It runs on any device."""
    text_of_key = (batch.positions == 0).cumsum(0)
    text_of_query = text_of_key if len(query) == len(key) else text_of_key[batch.first_tokens]
    query, key, value = (tensor.unsqueeze(0).transpose(1, 2) for tensor in (query, key, value))
    attended = F.scaled_dot_product_attention(query, key, value, attn_mask=text_of_query[:, None] == text_of_key)
    return attended.transpose(1, 2).squeeze(0)


def attend_variable_length(query: Tensor, key: Tensor, value: Tensor, batch: Batch) -> Any:
    """FlashAttention takes the texts' bounds, and skips what the mask would hide. It needs a card that has bf16."""
    longest = max(batch.lengths)
    return varlen_attn(query, key, value, batch.bounds, batch.bounds, longest, longest)


def attend_text_by_text(query: Tensor, key: Tensor, value: Tensor, batch: Batch) -> Tensor:
    """A CPU has no such kernel. To score in fp32, a call for each text is fastest."""
    texts = (tensor.unsqueeze(0).transpose(1, 2).split(batch.lengths, dim=2) for tensor in (query, key, value))
    return torch.cat([F.scaled_dot_product_attention(*text)[0].transpose(0, 1) for text in zip(*texts, strict=True)])


def attend_in_groups(query: Tensor, key: Tensor, value: Tensor, batch: Batch) -> Tensor:
    """In training, and in bf16, those calls are slow. So texts of about the same length share a call."""
    _, heads, size = query.shape
    spread, collect, masks = _layout(tuple(batch.lengths), heads, query.dtype)
    slots = [mask.numel() for mask in masks]
    groups = (_Move.apply(tensor.reshape(-1, size), spread, collect).split(slots) for tensor in (query, key, value))
    attended = []
    for mask, *group in zip(masks, *groups, strict=True):
        queries, keys, values = (tensor.view(len(mask), -1, size) for tensor in group)
        weights = torch.baddbmm(mask, queries, keys.mT, alpha=size**-0.5).softmax(-1)
        attended.append(weights.bmm(values).view(-1, size))
    return _Move.apply(torch.cat(attended), collect, spread).view(query.shape)


@lru_cache(maxsize=16)  # every layer asks for the same one, and several batches may be read at once
def _layout(text_lengths: tuple[int, ...], heads: int, dtype: torch.dtype) -> tuple[Tensor, Tensor, list[Tensor]]:
    """Give each head of each text a run of slots: 16, 32, 48, 64, 96, 128, 192 and so on, whichever first fits it.

    Returns the (token, head) row that goes to each slot, the slot of each row, and each group's mask of empty slots.
    """
    lengths = np.array(text_lengths)
    starts, empty = lengths.cumsum() - lengths, lengths.sum() * heads
    step = np.maximum(16, 2 ** np.log2(lengths).astype(int) // 2)
    widths = -(-lengths // step) * step
    rows, masks = [], []
    for width in np.unique(widths):
        texts, position = widths == width, np.arange(width)
        row = (starts[texts, None, None] + position) * heads + np.arange(heads)[:, None]
        row = np.where(position < lengths[texts, None, None], row, empty).reshape(-1, 1, width)
        rows.append(row.ravel())
        masks.append(torch.from_numpy(np.where(row == empty, -np.inf, 0)).to(dtype))
    spread = np.concatenate(rows)
    return torch.from_numpy(spread), torch.from_numpy(spread.argsort(kind="stable")[:empty]), masks


class _Move(torch.autograd.Function):
    """Reorder rows; the index past the last row gives zeros. Knowing the way back spares a slow scatter-add."""

    @staticmethod
    def forward(context: Any, rows: Tensor, there: Tensor, back: Tensor) -> Tensor:
        context.back = back
        return torch.cat([rows, rows.new_zeros(1, rows.shape[1])]).index_select(0, there)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _Move.apply(gradient, context.back, None), None, None
