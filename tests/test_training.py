from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers
from tiny_encoders import random_texts, stock_vectors

from helpers.batches import Examples, draw_epoch
from helpers.errors import UserError
from helpers.hardware import Hardware, pick_hardware
from helpers.layouts import stock_weights
from helpers.model import MultiTaskModel, new_head
from helpers.optimizer import Optimizer
from helpers.predictions import predict
from helpers.pretrained import Pretrained
from helpers.runs import AUXILIARY, LEVEL, TOXICITY
from helpers.settings import Settings
from helpers.study import TRAINING_VERSION
from helpers.training import fit, schedule, task_losses

CPU = Hardware(torch.device("cpu"), torch.float32)
TASKS = [TOXICITY, LEVEL, AUXILIARY["hateval"]]


def toy_corpora(comments=40, tweets=24):
    """The label is a property of the first token, so it can be learnt."""
    texts = random_texts(np.random.RandomState(0).randint(2, 30, comments + tweets))
    first = np.array([text[0] for text in texts])
    labels = {"toxicity": first[:comments] % 2, "toxicity_level": first[:comments] % 4}
    return [
        Examples("detoxis", texts[:comments], labels),
        Examples("hateval", texts[comments:], {"hateval": first[comments:] % 2}),
    ]


def trained(tiny, settings, seed=1, hardware=CPU):
    model = MultiTaskModel(Pretrained(str(tiny)).load_encoder(), TASKS, settings.dropout, seed)
    return model, fit(model, toy_corpora(), settings, seed, hardware)


def test_it_learns_what_the_stock_padded_model_and_torchs_adamw_learn(tiny):
    settings = Settings(dropout=0, learning_rate=1e-3, head_learning_rate=3e-3, task_weights={"hateval": 0.5})
    ours, _ = trained(tiny, settings)

    stock = transformers.BertModel.from_pretrained(tiny, add_pooling_layer=False).eval()
    heads = torch.nn.ModuleDict({task.name: new_head(task, 32, seed=1) for task in TASKS})
    decays = {name: name.startswith("encoder.") and weight.ndim == 2 for name, weight in stock.named_parameters()}
    groups = [{"params": [weight], "weight_decay": 0.01 * decays[name]} for name, weight in stock.named_parameters()]
    optimizer = torch.optim.AdamW([*groups, {"params": heads.parameters(), "lr": 3e-3, "weight_decay": 0}], lr=1e-3)
    draws = [draw for epoch in range(3) for draw in draw_epoch(toy_corpora(), settings, 1, epoch)]
    rates = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: schedule(step, len(draws), 0.1))
    for draw in draws:
        vectors = stock_vectors(stock, draw.tokens)
        for task in draw.tasks:
            labels = torch.tensor(draw.examples.labels[task][draw.rows])
            loss = torch.nn.functional.cross_entropy(heads[task](vectors), labels)
            (loss * (0.5 if task == "hateval" else 1)).backward(retain_graph=True)
        torch.nn.utils.clip_grad_norm_([*stock.parameters(), *heads.parameters()], 1.0)
        optimizer.step()
        rates.step()
        optimizer.zero_grad()

    torch.testing.assert_close(ours.heads.state_dict(), heads.state_dict(), atol=1e-5, rtol=0)
    for name, weight in stock_weights(ours.encoder, "bert").items():
        if not name.endswith("key.bias"):  # it has no effect, so its gradient is only rounding noise
            torch.testing.assert_close(weight, stock.get_parameter(name), atol=5e-5, rtol=0, msg=name)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_each_precision_learns_and_leaves_fp32_weights(tiny, dtype):
    hardware = Hardware(torch.device("cpu"), dtype)
    model, _ = trained(tiny, Settings(epochs=15, learning_rate=1e-2), hardware=hardware)
    comments = toy_corpora()[0]
    answers = predict(model, comments.tokens, [TOXICITY], hardware)["toxicity"].argmax(1)
    assert (answers == comments.labels["toxicity"]).mean() > 0.9
    assert {weight.dtype for weight in model.parameters()} == {torch.float32}


def test_an_fp16_overflow_skips_the_step_and_halves_the_loss_scale(tiny):
    hardware, model = Hardware(CPU.device, torch.float16), MultiTaskModel(Pretrained(str(tiny)).load_encoder(), TASKS)
    with Optimizer(model, Settings(), hardware) as optimizer:
        optimizer.loss_scale.fill_(2.0**40)
        before = [tensor.clone() for tensor in optimizer.state()]
        draw = draw_epoch(toy_corpora(), Settings(), 1, 0)[0]
        optimizer.step(sum(task_losses(model, draw, hardware).values()), 1.0)
        assert optimizer.loss_scale == 2.0**39
        assert all(map(torch.equal, before[1:], optimizer.state()[1:], strict=True))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_step_never_waits_for_the_gpu(tiny):
    hardware = pick_hardware(Settings())
    model, history = trained(tiny, Settings(epochs=15, learning_rate=1e-2), hardware=hardware)
    assert sum(history.losses[-1].values()) < 0.5
    with Optimizer(model.train(), Settings(), hardware) as optimizer:
        torch.cuda.set_sync_debug_mode("error")
        try:
            draw = draw_epoch(toy_corpora(), Settings(), 1, 0)[0]
            optimizer.step(sum(task_losses(model, draw, hardware).values()), 1.0)
        finally:
            torch.cuda.set_sync_debug_mode("default")


def test_the_whole_vocabulary_comes_back_with_only_the_used_rows_changed(tiny):
    before = Pretrained(str(tiny)).load_encoder().words.weight
    after = trained(tiny, Settings(epochs=1))[0].encoder.words.weight
    used = {token for corpus in toy_corpora() for text in corpus.tokens for token in text}
    assert set((after != before).any(dim=1).nonzero().flatten().tolist()) == used
    assert len(used) < len(after)


def test_a_seed_decides_everything(tiny):
    first, again, other = (trained(tiny, Settings(epochs=1, dropout=0.1), seed)[1].losses for seed in (1, 1, 2))
    assert first == again != other


def test_a_loss_that_is_not_finite_stops_training(tiny):
    with pytest.raises(UserError, match="no longer finite.*learning_rate"):
        trained(tiny, Settings(learning_rate=1e30))


def test_what_a_recipe_learns_changes_only_with_the_training_version(tiny):
    """If this fails, stored runs no longer stand for today's code: raise TRAINING_VERSION, then update the values."""
    _, history = trained(tiny, Settings(learning_rate=1e-3, dropout=0.1, auxiliary_cap=20))
    totals = [sum(losses.values()) for losses in history.losses[-4:]]
    assert (TRAINING_VERSION, totals) == (1, pytest.approx([0.64558, 0.64955, 2.03629, 1.98958], abs=2e-4))


def rows_of(draws, corpus):
    return [tuple(draw.rows) for draw in draws if draw.examples.corpus == corpus]


def test_an_epoch_holds_every_text_once_in_batches_of_one_corpus():
    draws = draw_epoch(toy_corpora(160, 320), Settings(), seed=1, epoch=0)
    assert Counter(draw.tasks for draw in draws) == {("toxicity", "toxicity_level"): 10, ("hateval",): 20}
    assert sorted(sum(rows_of(draws, "hateval"), ())) == list(range(320))
    assert len({draw.examples.corpus for draw in draws[:10]}) == 2


def test_the_cap_spares_detoxis_and_is_drawn_afresh_each_epoch():
    epochs = [draw_epoch(toy_corpora(160, 320), Settings(auxiliary_cap=50), 1, epoch) for epoch in range(2)]
    first, second = (set(sum(rows_of(draws, "hateval"), ())) for draws in epochs)
    assert len(first) == len(second) == 50 and first != second
    assert len(sum(rows_of(epochs[0], "detoxis"), ())) == 160


def test_adding_a_corpus_leaves_the_detoxis_batches_as_they_were():
    alone, together = (draw_epoch(corpora, Settings(), 1, 0) for corpora in (toy_corpora()[:1], toy_corpora()))
    assert set(rows_of(alone, "detoxis")) == set(rows_of(together, "detoxis"))


def test_separate_heads_get_a_pass_each():
    draws = draw_epoch(toy_corpora(32, 16), Settings(detoxis_heads="separate"), 1, 0)
    assert Counter(draw.tasks for draw in draws) == {("toxicity",): 2, ("toxicity_level",): 2, ("hateval",): 1}


def test_the_schedule_rises_then_falls():
    assert [schedule(step, 6, 0.34) for step in range(6)] == pytest.approx([1 / 3, 2 / 3, 1, 0.75, 0.5, 0.25])


def test_predictions_keep_their_order_across_batches(tiny):
    model, texts = MultiTaskModel(Pretrained(str(tiny)).load_encoder(), TASKS), random_texts([250, 3, 90] * 15)
    together = predict(model, texts, [LEVEL], CPU)[LEVEL.name]
    alone = np.concatenate([predict(model, [text], [LEVEL], CPU)[LEVEL.name] for text in texts])
    np.testing.assert_allclose(together, alone, atol=1e-6)


def test_cores_take_a_batch_each_in_order_and_get_their_threads_back_even_after_an_error():
    def in_a_new_thread():
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(torch.get_num_threads).result()

    threads = torch.get_num_threads()
    assert CPU.map(lambda batch: (batch, torch.get_num_threads()), range(999)) == [(at, 1) for at in range(999)]
    assert CPU.map(lambda batch: torch.get_num_threads(), [0]) == [threads]
    with pytest.raises(ZeroDivisionError):
        CPU.map(lambda batch: 1 / batch, range(999))
    assert torch.get_num_threads() == in_a_new_thread() == threads
