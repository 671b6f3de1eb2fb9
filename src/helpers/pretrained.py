"""Fetching a pretrained encoder and its tokenizer, through transformers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from helpers.encoder import Encoder
from helpers.errors import UserError
from helpers.layouts import FAMILIES, encoder_from, is_supported, shape_of
from helpers.settings import MINI_LM, XLM_R


class Pretrained:
    """A checkpoint, given by its name on the Hugging Face hub or by its folder."""

    def __init__(self, name: str) -> None:
        self.name = name
        with self._loading():
            self.config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if not is_supported(self.config.to_dict()):
            raise UserError(
                f"The encoder {name} is of type {self.config.model_type}. Choose one of type {', '.join(FAMILIES)}, "
                "with absolute positions and a GELU or ReLU activation."
            )
        shape = shape_of(self.config.to_dict())
        self.max_length = shape.positions - shape.first_position

    @cached_property
    def tokenizer(self) -> Any:
        with self._loading():
            tokenizer = AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
        # Given no vocabulary file, transformers builds a tokenizer that reads every word as unknown.
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
            raise UserError(f"The encoder {self.name} has no vocabulary. Add its tokenizer's files.")
        return tokenizer

    def tokenize(self, texts: Sequence[str], max_length: int) -> list[list[int]]:
        if max_length > self.max_length:
            raise UserError(f"The setting max_length cannot be {max_length}: {self.name} reads {self.max_length}.")
        backend = self.tokenizer.backend_tokenizer  # the same ids, without the offsets and masks that take the time
        backend.no_padding()
        backend.enable_truncation(max_length)
        return [encoding.ids for encoding in backend.encode_batch_fast(list(texts))]

    def load_encoder(self) -> Encoder:
        """A new copy of the pretrained weights. The pooler is not used, so a checkpoint needs none."""
        with self._loading():
            stock, report = AutoModel.from_pretrained(self.name, dtype=torch.float32, output_loading_info=True)
        if missing := sorted(name for name in report["missing_keys"] if not name.startswith("pooler.")):
            raise UserError(f"The encoder {self.name} lacks {len(missing)} of its weights, such as {missing[0]}.")
        return encoder_from(self.config.to_dict(), stock.state_dict())

    @contextmanager
    def _loading(self) -> Iterator[None]:
        # The stock report would warn of the pooler and the language-model head, which we never use.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            yield
        except Exception as error:  # the hub, pickle, safetensors and tokenizers each raise their own kinds
            reason = str(error).strip().partition("\n")[0]
            raise UserError(
                f"The encoder {self.name} could not be loaded. Check its name and the connection, or give --encoder a "
                f"folder that holds it, or a stand-in such as {XLM_R} or {MINI_LM}. The cause: {reason}"
            ) from None
