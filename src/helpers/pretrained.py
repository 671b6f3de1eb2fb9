"""Between checkpoints in the transformers format and our encoder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.activations import ACT2FN
from transformers.utils import logging

from helpers.encoder import Encoder, Shape
from helpers.errors import UserError
from helpers.settings import MINI_LM, XLM_R

ROBERTA_FAMILY = ("roberta", "xlm-roberta", "camembert")
FAMILIES = ("bert", "distilbert", *ROBERTA_FAMILY)

# Our name for each part, with its name in BERT and RoBERTa, and in DistilBERT.
PARTS = {
    "words": ("embeddings.word_embeddings", "embeddings.word_embeddings"),
    "positions": ("embeddings.position_embeddings", "embeddings.position_embeddings"),
    "token_types": ("embeddings.token_type_embeddings", ""),
    "embedding_norm": ("embeddings.LayerNorm", "embeddings.LayerNorm"),
    "layers": ("encoder.layer", "transformer.layer"),
    "query": ("attention.self.query", "attention.q_lin"),
    "key": ("attention.self.key", "attention.k_lin"),
    "value": ("attention.self.value", "attention.v_lin"),
    "merge": ("attention.output.dense", "attention.out_lin"),
    "attention_norm": ("attention.output.LayerNorm", "sa_layer_norm"),
    "widen": ("intermediate.dense", "ffn.lin1"),
    "narrow": ("output.dense", "ffn.lin2"),
    "output_norm": ("output.LayerNorm", "output_layer_norm"),
}


class Pretrained:
    """A checkpoint, given by its name on the Hugging Face hub or by its folder."""

    def __init__(self, name: str) -> None:
        self.name = name
        with self._loading():
            self.config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        positions = getattr(self.config, "position_embedding_type", "absolute")
        if self.config.model_type not in FAMILIES or positions != "absolute":
            raise UserError(
                f"The encoder {name} is of type {self.config.model_type}. "
                f"Choose one with absolute positions, of type {', '.join(FAMILIES)}."
            )
        self.shape = _shape_of(self.config)
        self.max_length = self.shape.positions - self.shape.first_position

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
        if not len(texts):
            return []
        return self.tokenizer(list(texts), truncation=True, max_length=max_length).input_ids

    def load_encoder(self) -> Encoder:
        """A new copy of the pretrained weights. The pooler is not used, so a checkpoint needs none."""
        with self._loading():
            stock, report = AutoModel.from_pretrained(self.name, dtype=torch.float32, output_loading_info=True)
        if missing := sorted(name for name in report["missing_keys"] if not name.startswith("pooler.")):
            raise UserError(f"The encoder {self.name} lacks {len(missing)} of its weights, such as {missing[0]}.")
        with torch.device("meta"):  # skips a random initialisation that would be overwritten
            encoder = Encoder(self.shape)
        weights = stock.state_dict()
        encoder.load_state_dict({name: weights[self.stock_name(name)] for name in encoder.state_dict()}, assign=True)
        return encoder

    def stock_weights(self, encoder: Encoder) -> dict[str, Tensor]:
        """An encoder's weights under the names that `AutoModel` expects."""
        return {self.stock_name(name): weight for name, weight in encoder.state_dict().items()}

    def stock_name(self, name: str) -> str:
        layout = int(self.config.model_type == "distilbert")
        return ".".join(PARTS[part][layout] if part in PARTS else part for part in name.split("."))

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


def _shape_of(config: Any) -> Shape:
    distilled = config.model_type == "distilbert"
    return Shape(
        vocabulary=config.vocab_size,
        positions=config.max_position_embeddings,
        first_position=config.pad_token_id + 1 if config.model_type in ROBERTA_FAMILY else 0,
        token_types=0 if distilled else config.type_vocab_size,
        width=config.hidden_size,
        inner_width=config.hidden_dim if distilled else config.intermediate_size,
        heads=config.num_attention_heads,
        layers=config.num_hidden_layers,
        norm_epsilon=1e-12 if distilled else config.layer_norm_eps,
        activation=ACT2FN[config.activation if distilled else config.hidden_act],
    )
