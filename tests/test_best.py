"""The parts of the run `best`, and of the ideas that were tried for it."""

import itertools
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import helpers
from helpers import metrics
from helpers.batches import Examples, pack
from helpers.decisions import Decisions, closest_level
from helpers.ensemble import ensemble
from helpers.failures import error_rates
from helpers.frozen import top_of
from helpers.hardware import Hardware
from helpers.predictor.building import train_model
from helpers.priming import evened, prime
from helpers.runs import CLOSEST, RUNS, TOXICITY
from helpers.settings import MPNET, XLM_R
from helpers.study import Study
from helpers.variants import Validation, Variant

SHORT = {"max_length": 16}


@given(st.lists(st.integers(0, 3), min_size=1, max_size=40))
def test_evening_keeps_every_rarer_text_and_as_many_common_ones(labels):
    examples = Examples("corpus", [[row] for row in range(len(labels))], {"task": np.array(labels)})
    kept, counts = evened(examples), np.bincount(labels, minlength=4)
    expected = counts.copy()
    expected[counts.argmax()] = min(counts.max(), counts.sum() - counts.max() or counts.max())
    assert list(np.bincount(kept.labels["task"], minlength=4)) == list(expected)
    assert [labels[row] for (row,) in kept.tokens] == list(kept.labels["task"])


def test_priming_needs_no_detoxis_and_is_done_once_for_all_seeds(new_study, data, tmp_path):
    shutil.rmtree(data / "detoxis")
    study = new_study(data=data)
    first, second = (prime(study.experiment("best", seed), CLOSEST, tmp_path / "primed") for seed in (1, 2))
    assert second.primed.history.seconds == first.primed.history.seconds > 0
    torch.testing.assert_close(second.new_encoder().state_dict(), first.new_encoder().state_dict())
    assert {task for step in first.primed.history.losses for task in step} == {"offendes", "hateval", "haternet"}
    unprimed = study.pretrained(study.encoder).load_encoder().state_dict()
    assert any(not weights.equal(unprimed[name]) for name, weights in first.new_encoder().state_dict().items())


def test_a_variant_learns_the_same_whether_it_primed_the_encoder_or_found_it_primed(new_study, tmp_path):
    def result(out, seed):
        return Validation(new_study(out=tmp_path / out, settings=SHORT)).result(
            "primed", Variant(primed_on=CLOSEST), seed
        )

    result("used", 1)
    pd.testing.assert_frame_equal(result("fresh", 2).probabilities(), result("used", 2).probabilities())


def test_no_test_label_changes_an_answer(new_study, data, tmp_path):
    before = new_study(data=data, settings=SHORT).result("best", 1)
    path = data / "detoxis" / "test_gold.csv"
    pd.read_csv(path, dtype=str).assign(toxicity="1", toxicity_level="3", insult="1").to_csv(path, index=False)
    after = new_study(data=data, settings=SHORT).result("best", 1)
    assert after.computed_now and after.scores != before.scores
    assert all((after.answers(subtask) == before.answers(subtask)).all() for subtask in (1, 2))


@pytest.mark.parametrize("seed", range(5))
def test_no_other_choice_of_levels_gets_a_higher_cem(seed):
    """Three kinds of comment, each with known shares of the levels. Try all 64 ways to answer them."""
    counts = np.random.default_rng(seed).integers(20, 400, (3, 4)) * [6, 3, 1, 1]
    gold, sizes = np.concatenate([np.repeat(range(4), row) for row in counts]), counts.sum(axis=1)

    def cem(answers):
        return metrics.cem(metrics.confusion(gold, np.repeat(answers, sizes)))

    chosen = closest_level(counts / sizes[:, None], gold)
    assert cem(chosen) == max(map(cem, itertools.product(range(4), repeat=3)))


def test_decisions_are_the_papers_unless_told_otherwise():
    table = pd.DataFrame(
        [[0.4, 0.55, 0.30, 0.12, 0.03]], columns=["toxicity", *map("toxicity_level_{}".format, range(4))]
    )
    plain, fitted = Decisions(table), Decisions(table, 0.3, np.repeat(range(4), [67, 23, 8, 2]))
    assert [plain.answers(1), plain.answers(2), fitted.answers(1), fitted.answers(2)] == [0, 0, 1, 1]


def test_the_ensemble_decides_on_its_members_mean_and_joins_the_summary(new_study):
    study = new_study(seeds=2, runs="best", settings=SHORT)
    members = study.load("best")["best"]
    together = ensemble(study, members)
    for part in ("test", "mentions"):
        mean = (members[0].probabilities(part) + members[1].probabilities(part)) / 2
        pd.testing.assert_frame_equal(together.probabilities(part), mean, atol=1e-4)
    assert together.computed_now and not ensemble(study, members).computed_now
    assert list(pd.read_csv(study.out / "summary.csv")["run"]) == ["best", "best", "best-ensemble"]


def test_it_needs_no_corpus_but_detoxis(new_study, sample, tmp_path):
    shutil.copytree(sample / "detoxis", tmp_path / "data" / "detoxis")
    result = new_study(data=tmp_path / "data", settings=SHORT).result("best", 1)
    assert len(result.probabilities("mentions")) == 300 and not (result.folder / "hatecheck").exists()


def test_what_the_user_sets_overrules_the_recipe():
    usual, chosen = Study("cpu"), Study("cpu", encoder="a/beto", settings={"epochs": 3})
    assert (usual.encoder_of("5"), usual.encoder_of("best"), usual.settings_of("best").epochs) == (XLM_R, MPNET, 2)
    assert (chosen.encoder_of("best"), chosen.settings_of("best").epochs) == ("a/beto", 3)
    for study in (usual, chosen, Study("published")):  # notebooks and workers get these arguments
        assert Study(**study.arguments).recipe("best", 1) == study.recipe("best", 1)
        assert Study(**study.arguments).jobs() == study.jobs()


def test_a_saved_best_model_loads_and_its_card_says_where_it_fails(tiny, tmp_path):
    trained = train_model(tmp_path / "model", "best", encoder=tiny, settings=SHORT | {"trained_layers": 1})
    texts = ["Qué idiota", "Buenos días"]
    pd.testing.assert_frame_equal(helpers.load_model(tmp_path / "model").predict(texts), trained.predict(texts))
    card = (tmp_path / "model" / "README.md").read_text()
    assert "| los inmigrantes |" in card and "| no sarcasm |" in card
    json.loads((tmp_path / "model" / "detoxis.json").read_text(), parse_constant=pytest.fail)  # no NaN


def test_error_rates_average_the_seeds_and_hide_small_groups():
    comments = pd.DataFrame({"toxicity_level": [2] * 10 + [0] * 20 + [1] * 9})
    flagged = np.array([[1] * 6 + [0] * 4 + [1] * 5 + [0] * 24, [1] * 8 + [0] * 2 + [1] * 3 + [0] * 26])
    rates = error_rates(comments, flagged, pd.Series(["a"] * 30 + ["b"] * 9))
    assert list(rates.loc["a"]) == [10, 0.3, 20, 0.2]
    assert rates["toxic"]["b"] == 9 and rates.loc["b", ["missed", "false alarms"]].isna().all()


def test_only_the_top_layers_learn_and_the_model_then_reads_plain_tokens(new_study):
    experiment = new_study(settings=SHORT | {"trained_layers": 1, "learning_rate": 1e-2}).experiment("2", 1)
    before, (model, _) = experiment.new_encoder().state_dict(), experiment.train(RUNS["2"].tasks)
    after, last = model.encoder.state_dict(), f"layers.{len(model.encoder.layers) - 1}."
    assert list(after) == list(before)
    assert {name.startswith(last) for name in before if not before[name].equal(after[name])} == {True}
    assert experiment.predict(model, experiment.datasets.comments("test"), [TOXICITY])["toxicity"].std(0).all()


def test_each_corpus_keeps_its_own_texts_over_the_frozen_states(new_study):
    experiment = new_study(settings=SHORT).experiment("2", 1)
    encoder, corpora = experiment.new_encoder(), experiment.examples(RUNS["2"].tasks)
    top, frozen = top_of(encoder, 1, corpora, Hardware(torch.device("cpu"), torch.float32))
    for plain, rows in zip(corpora, frozen, strict=True):
        torch.testing.assert_close(top(pack(rows.tokens[-5:])), encoder(pack(plain.tokens[-5:])), atol=1e-5, rtol=0)
