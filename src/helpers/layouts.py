"""How transformers' checkpoints map onto our encoder. It spares importing transformers, which is slow."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from helpers.encoder import Encoder, Shape

ROBERTA_FAMILY = ("roberta", "xlm-roberta", "camembert")
FAMILIES = ("bert", "distilbert", *ROBERTA_FAMILY)
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": F.gelu,
    "gelu_new": partial(F.gelu, approximate="tanh"),
    "gelu_pytorch_tanh": partial(F.gelu, approximate="tanh"),
    "relu": F.relu,
}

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


def is_supported(config: dict[str, Any]) -> bool:
    absolute = config.get("position_embedding_type", "absolute") == "absolute"
    return config["model_type"] in FAMILIES and absolute and _activation(config) in ACTIVATIONS


def shape_of(config: dict[str, Any]) -> Shape:
    distilled = config["model_type"] == "distilbert"
    return Shape(
        vocabulary=config["vocab_size"],
        positions=config["max_position_embeddings"],
        first_position=config["pad_token_id"] + 1 if config["model_type"] in ROBERTA_FAMILY else 0,
        token_types=0 if distilled else config["type_vocab_size"],
        width=config["dim" if distilled else "hidden_size"],
        inner_width=config["hidden_dim" if distilled else "intermediate_size"],
        heads=config["n_heads" if distilled else "num_attention_heads"],
        layers=config["n_layers" if distilled else "num_hidden_layers"],
        norm_epsilon=1e-12 if distilled else config["layer_norm_eps"],
        activation=ACTIVATIONS[_activation(config)],
    )


def encoder_from(config: dict[str, Any], weights: dict[str, Tensor]) -> Encoder:
    with torch.device("meta"):  # skips a random initialisation that would be overwritten
        encoder = Encoder(shape_of(config))
    ours = {name: weights[stock_name(name, config["model_type"])] for name in encoder.state_dict()}
    encoder.load_state_dict(ours, assign=True)
    return encoder


def stock_weights(encoder: Encoder, family: str) -> dict[str, Tensor]:
    """An encoder's weights under the names that `AutoModel` expects."""
    return {stock_name(name, family): weight for name, weight in encoder.state_dict().items()}


def stock_name(name: str, family: str) -> str:
    return ".".join(PARTS[part][family == "distilbert"] if part in PARTS else part for part in name.split("."))


def _activation(config: dict[str, Any]) -> str:
    return config["activation" if config["model_type"] == "distilbert" else "hidden_act"]
