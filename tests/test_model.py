import json
import shutil

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_encoders import VOCABULARY, build, random_texts, stock_vectors

from helpers import attention
from helpers.batches import pack
from helpers.encoder import add_dropped
from helpers.errors import UserError
from helpers.hardware import pick_hardware
from helpers.layouts import stock_name
from helpers.model import MultiTaskModel, task_loss
from helpers.pretrained import Pretrained
from helpers.runs import DETOXIS, LEVEL
from helpers.settings import Settings

LENGTHS = [2, 17, 5, 70, 16, 33, 130]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.mark.parametrize("multiple", [1, 32])
@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "camembert", "distilbert"])
def test_packed_and_padded_batches_give_the_same_outputs_and_gradients(family, multiple, tmp_path):
    pretrained = Pretrained(str(build(family, tmp_path)))
    ours, stock = pretrained.load_encoder(), transformers.AutoModel.from_pretrained(tmp_path).eval()
    texts, direction = random_texts(LENGTHS), torch.randn(len(LENGTHS), 32, generator=torch.manual_seed(0))

    packed, padded = ours(pack(texts, multiple=multiple)), stock_vectors(stock, texts)
    torch.testing.assert_close(packed, padded, atol=1e-5, rtol=1e-4)

    packed.backward(direction)
    padded.backward(direction)
    for name, weight in ours.named_parameters():
        expected = stock.get_parameter(stock_name(name, family)).grad
        torch.testing.assert_close(weight.grad, expected, atol=1e-4, rtol=1e-4, msg=name)


def attended_with_gradients(attend, lengths, device="cpu", dtype=torch.float32):
    inputs = torch.randn(4, sum(lengths), 2, 8, generator=torch.manual_seed(0)).to(device, dtype)
    query, key, value = (tensor.requires_grad_() for tensor in inputs[:3].unbind())
    attended = attend(query, key, value, pack(random_texts(lengths), device))
    return [attended, *torch.autograd.grad(attended, (query, key, value), inputs[3])]


@settings(max_examples=25)
@given(st.lists(st.integers(1, 300), min_size=1, max_size=8))
def test_grouped_attention_is_masked_attention(lengths):
    grouped = attended_with_gradients(attention.attend_in_groups, lengths)
    torch.testing.assert_close(grouped, attended_with_gradients(attention.attend_with_mask, lengths))


@settings(max_examples=25)
@given(st.lists(st.integers(1, 300), min_size=1, max_size=8))
def test_attention_text_by_text_is_masked_attention(lengths):
    by_text = attended_with_gradients(attention.attend_text_by_text, lengths)
    torch.testing.assert_close(by_text, attended_with_gradients(attention.attend_with_mask, lengths))


def test_variable_length_attention_accepts_our_shapes():
    """Without a GPU, only the call can be checked: meta tensors have shapes and no values."""
    states = torch.empty(sum(LENGTHS), 2, 8, device="meta", dtype=torch.bfloat16)
    attended = attention.attend_variable_length(states, states, states, pack(random_texts(LENGTHS), "meta"))
    assert attended.shape == states.shape


@needs_gpu
def test_attention_on_the_gpu_is_masked_attention():
    on_gpu = attended_with_gradients(attention.attend, LENGTHS, "cuda", pick_hardware(Settings()).dtype)
    expected = attended_with_gradients(attention.attend_with_mask, LENGTHS)
    torch.testing.assert_close([tensor.float().cpu() for tensor in on_gpu], expected, atol=0.1, rtol=0.05)


@pytest.mark.parametrize("rate", [0.01, 0.1, 0.5])
def test_dropout_drops_its_share_and_rescales_the_rest(rate):
    torch.manual_seed(0)
    update = torch.ones(1000, 400, requires_grad=True)
    kept = add_dropped(torch.zeros(()), update * 1, rate)
    standard_error = (rate * (1 - rate) / update.numel()) ** 0.5
    assert (kept == 0).float().mean().item() == pytest.approx(rate, abs=4 * standard_error)
    assert kept.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    kept.sum().backward()
    torch.testing.assert_close(update.grad, kept.detach())


def test_a_head_starts_the_same_in_every_run_of_a_seed(tiny):
    encoder = Pretrained(str(tiny)).load_encoder()
    alone, together, other_seed = (
        MultiTaskModel(encoder, tasks, seed=seed).heads[LEVEL.name].weight
        for tasks, seed in [([LEVEL], 1), (DETOXIS, 1), ([LEVEL], 2)]
    )
    assert torch.equal(alone, together)
    assert not torch.equal(alone, other_seed)


def test_texts_without_a_label_add_no_loss():
    logits = torch.tensor([[0.0, 0.0], [9.0, -9.0]])
    assert task_loss(logits, torch.tensor([1, -1])).item() == pytest.approx(0.693147)
    assert task_loss(logits, torch.tensor([-1, -1])).item() == 0


def test_wordpiece_keeps_case_and_accents_and_cuts_long_texts(tiny):
    pretrained = Pretrained(str(tiny))
    (tokens,) = pretrained.tokenize(["Año más"], 256)
    assert [VOCABULARY[token] for token in tokens] == ["[CLS]", "A", "##ñ", "##o", "más", "[SEP]"]
    assert [VOCABULARY[token] for token in pretrained.tokenize(["de " * 99], 4)[0]] == ["[CLS]", "de", "de", "[SEP]"]
    texts = ["", "¿Qué más, idiota? 😀", "de la " * 40]
    assert pretrained.tokenize(texts, 32) == pretrained.tokenizer(texts, truncation=True, max_length=32).input_ids
    with pytest.raises(UserError, match="max_length cannot be 513"):
        pretrained.tokenize(["de"], 513)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "vocab.txt").unlink(), "no vocabulary"),
        (lambda folder: (folder / "pytorch_model.bin").write_bytes(b"cut"), "could not be loaded"),
        (lambda folder: torch.save({"other": torch.ones(1)}, folder / "pytorch_model.bin"), "lacks 37 of its weights"),
        (lambda folder: (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"})), "of type gpt2"),
        (shutil.rmtree, "xlm-roberta-base"),
    ],
)
def test_a_broken_encoder_is_refused(tiny, tmp_path, damage, message):
    damage(folder := shutil.copytree(tiny, tmp_path / "encoder"))
    with pytest.raises(UserError, match=message):
        pretrained = Pretrained(str(folder))
        pretrained.tokenize(["hola"], 8)
        pretrained.load_encoder()


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_a_cpu_uses_bf16_only_if_it_is_native(monkeypatch, native, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert pick_hardware(Settings(device="cpu")).dtype == dtype
    assert pick_hardware(Settings(device="cpu", precision="fp32")).dtype == torch.float32


@pytest.mark.parametrize(
    ("capability", "dtype"), [((7, 0), torch.float16), ((7, 5), torch.float16), ((8, 0), torch.bfloat16)]
)
def test_a_gpu_is_picked_with_its_native_precision(monkeypatch, capability, dtype):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    hardware = pick_hardware(Settings())
    assert (hardware.device.type, hardware.dtype) == ("cuda", dtype)
