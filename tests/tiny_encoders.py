"""Small checkpoints with random weights, built without a download."""

import json
import string

import numpy as np
import torch
import transformers

WORDS = "de que la el en no los es un por con las se una para lo del al más pero idiota tonto gracias".split()  # noqa: SIM905
LETTERS = string.ascii_letters + string.digits + "áéíóúüñ.,¿?¡!<>"
VOCABULARY = list(dict.fromkeys(["[MASK]", "[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, *LETTERS]))
VOCABULARY += [f"##{letter}" for letter in LETTERS] + ["[unused0]"]

SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def randomise(model):
    """From NumPy's frozen generator, so that the weights are the same under every version of torch."""
    random = np.random.RandomState(0)
    for name, weight in sorted(model.named_parameters()):
        centre = 1.0 if "norm.weight" in name.lower() else 0.0
        weight.data.copy_(torch.from_numpy(random.normal(centre, 0.1, weight.shape)))
    return model


def build_bert(folder):
    config = transformers.BertConfig(vocab_size=len(VOCABULARY), pad_token_id=1, **SIZE)
    encoder = randomise(transformers.BertModel(config, add_pooling_layer=False))
    config.save_pretrained(folder)
    torch.save({f"bert.{name}": value for name, value in encoder.state_dict().items()}, folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY), encoding="utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))
    return folder


def build(family, folder):
    """Weights alone, for tests that bring their own token ids."""
    if family == "bert":
        return build_bert(folder)
    size = {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64} if family == "distilbert" else SIZE
    config = transformers.AutoConfig.for_model(family, vocab_size=len(VOCABULARY), pad_token_id=1, **size)
    randomise(transformers.AutoModel.from_config(config)).save_pretrained(folder)
    return folder


def random_texts(lengths, seed=0):
    random = np.random.RandomState(seed)
    return [random.randint(3, 100, length).tolist() for length in lengths]


def stock_vectors(stock, texts):
    """The [CLS] states of transformers' own model, from a padded batch."""
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(text) for text in texts], batch_first=True, padding_value=1)
    return stock(input_ids=ids, attention_mask=ids != 1).last_hidden_state[:, 0]
