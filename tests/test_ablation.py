import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoders import random_texts

from helpers import folds
from helpers.ablation import VARIANTS, Ablation, with_control
from helpers.batches import pack
from helpers.datasets import Datasets, fold_of
from helpers.errors import UserError
from helpers.experiment import Experiment
from helpers.frozen import TopLayers, states_below
from helpers.hardware import Hardware
from helpers.pretrained import Pretrained
from helpers.settings import Settings
from helpers.study import Study


def result(ablation, name):
    return ablation.result(name, VARIANTS[name], seed=1)


@pytest.mark.parametrize("layers", [1, 2, 12])
def test_top_layers_over_stored_states_compute_what_the_whole_encoder_does(tiny, layers):
    encoder, texts = Pretrained(str(tiny)).load_encoder(), random_texts([250, 3, 90] * 8)  # more than one batch
    states, rows = states_below(encoder, layers, texts, Hardware(torch.device("cpu"), torch.float32))
    top = TopLayers(encoder, layers, states)
    torch.testing.assert_close(top(pack(rows[::-1], multiple=32)), encoder(pack(texts[::-1])), atol=1e-5, rtol=0)


@given(st.lists(st.integers(1, 50), min_size=3, max_size=20), st.randoms())
def test_folds_keep_articles_whole_and_even_whatever_the_order_of_rows(sizes, random):
    articles = [str(article) for article, size in enumerate(sizes) for _ in range(size)]
    before = dict(zip(articles, fold_of(pd.DataFrame({"article": articles})), strict=True))
    random.shuffle(articles)
    fold = fold_of(pd.DataFrame({"article": articles}))
    assert list(fold) == [before[article] for article in articles]
    assert set(fold) == {1, 2, 3} and np.ptp(np.bincount(fold)[1:]) <= max(sizes)


def test_too_few_articles_are_refused():
    with pytest.raises(UserError, match="need 3 articles, and the training set has 2"):
        fold_of(pd.DataFrame({"article": ["1", "2"]}))


@pytest.mark.parametrize("layers", [1, None])
def test_a_comment_is_predicted_in_its_place_by_a_model_that_never_saw_its_article(tiny, sample, layers):
    """Each fold has a level of its own, so a model can only ever answer with the levels of the other two."""
    comments = Datasets(sample).comments("train")
    comments = comments.assign(toxicity_level=fold_of(comments))
    settings = Settings(epochs=2, max_length=16, learning_rate=1e-2)
    experiment = Experiment(Datasets(sample), Pretrained(str(tiny)), settings, seed=1)
    table, _ = folds.CrossValidation(comments, experiment, layers).run(
        experiment, VARIANTS["none"].tasks, lambda _: None
    )
    levels = table.filter(like="toxicity_level").to_numpy()
    assert list(table.index) == list(comments["comment_id"])
    assert levels[np.arange(len(table)), comments["toxicity_level"]].max() < 0.1


def test_the_control_is_as_common_as_a_feature_and_unrelated_to_it(sample):
    comments = with_control(Datasets(sample).comments("train"))
    assert comments["shuffled"].sum() == comments["insult"].sum() > 0
    assert abs(comments["shuffled"].corr(comments["insult"])) < 0.15


def test_a_variant_learns_the_same_whatever_was_trained_before_it(new_study, tmp_path):
    settings = {"max_length": 16, "ablation_layers": 1}
    first, second = (Ablation(new_study(out=tmp_path / name, settings=settings)) for name in "ab")
    other = result(second, "all").probabilities()
    pd.testing.assert_frame_equal(result(first, "insult").probabilities(), result(second, "insult").probabilities())
    assert not other.equals(result(first, "insult").probabilities())


def test_it_never_reads_the_test_set_and_is_redone_only_for_what_it_uses(new_study, data):
    def is_computed(**settings):
        return result(Ablation(new_study(data=data, settings={"max_length": 8} | settings)), "none").computed_now

    (data / "detoxis" / "test.csv").write_text("not a corpus")
    (data / "detoxis" / "test_gold.csv").write_text("not a corpus")
    assert is_computed()
    assert not is_computed(split="validation", auxiliary_cap=5, ablation_seeds=2, learning_rate=0.5)
    assert is_computed(ablation_layers=1) and is_computed(ablation_learning_rate=0.01)
    train = data / "detoxis" / "train.csv"
    pd.read_csv(train, dtype=str).assign(insult="0").to_csv(train, index=False)
    assert is_computed()


def test_the_published_ablation_was_made_from_the_real_training_set(corpora):
    published, real = Ablation(Study("published")), Ablation(Study("published", data=corpora))
    assert {seeds[0].record["inputs"]["detoxis"] for seeds in published.load(VARIANTS).values()} == {real._data_hash}
    comments = real.study.datasets.comments("train")
    assert list(np.bincount(fold_of(comments))[1:]) == [1140, 1146, 1177]
