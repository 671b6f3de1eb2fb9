import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from helpers import baselines
from helpers.baselines import BASELINES, bag_of_words, score_baselines
from helpers.corpora import read_detoxis
from helpers.errors import UserError
from helpers.metrics import METRICS

WORDS = ("gracias amigo", "menuda tontería", "eres idiota", "basura asquerosa")


def frame(comments, levels):
    return pd.DataFrame({"comment": comments, "toxicity": np.minimum(levels, 1), "toxicity_level": levels})


def comments_of(levels):
    return frame([WORDS[level] for level in levels], levels)


@pytest.mark.parametrize("name", ["bag of words", "chained bag of words", "character n-grams"])
@pytest.mark.parametrize("levels", [[0, 1, 2, 3] * 5, [0, 1, 3] * 5, [0, 2] * 5, [1, 2] * 5, [0] * 5, [2]])
def test_learners_recover_plain_levels_even_with_some_absent(name, levels):
    train = comments_of(levels)
    toxic, level = BASELINES[name](train, train.comment)
    assert toxic.tolist() == train.toxicity.tolist()
    assert level.tolist() == levels


@pytest.mark.parametrize("name", BASELINES)
def test_every_text_gets_a_repeatable_answer(name):
    first, second = (BASELINES[name](comments_of([0, 1, 2] * 3), ["", "2021", "otra cosa"]) for _ in range(2))
    assert np.shape(first) == (2, 3)
    np.testing.assert_array_equal(first, second)


def test_bag_of_words_is_the_organisers_pipeline():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(" ".join(WORDS).split(), size=5)) for _ in range(300)]
    train = frame(texts[:150], random.integers(4, size=150))
    official = make_pipeline(TfidfVectorizer(strip_accents="unicode", ngram_range=(1, 2)), SVC(kernel="linear"))
    official.fit(train.comment, train.toxicity_level)
    np.testing.assert_array_equal(bag_of_words(train, texts[150:])[1], official.predict(texts[150:]))


def test_the_vocabulary_keeps_the_commonest_terms_then_the_alphabetically_first(monkeypatch):
    monkeypatch.setattr(baselines, "MAX_TERMS", 2)
    train = frame(["bb"] * 5 + ["aa"] * 5 + ["zz"] * 6 + [""] * 20, [1] * 10 + [2] * 6 + [0] * 20)
    assert bag_of_words(train, ["aa", "bb", "zz"])[1].tolist() == [1, 0, 2]


def test_no_training_comments_are_refused():
    with pytest.raises(UserError, match="at least one comment"):
        score_baselines(comments_of([]), comments_of([0]))


def test_the_table_has_a_row_per_baseline(sample):
    table = score_baselines(read_detoxis(sample, "train"), read_detoxis(sample, "gold"))
    assert (list(table.index), list(table.columns)) == (list(BASELINES), list(METRICS))
    assert table.drop(columns="pearson").notna().all(axis=None)


def test_real_scores_agree_with_outside_values(corpora):
    table = score_baselines(read_detoxis(corpora, "train"), read_detoxis(corpora, "gold"))
    assert table.f1["everything toxic"] == pytest.approx(0.423, abs=0.0005)
    assert table.cem["nothing toxic"] == pytest.approx(0.609, abs=0.0005)
    # The organisers' figures. How the vocabulary's tie is broken moves F1 by up to 0.02.
    assert table.f1["bag of words"] == pytest.approx(0.1837, abs=0.02)
    assert table.cem["bag of words"] == pytest.approx(0.6318, abs=0.005)
    assert table.f1["chained bag of words"] == pytest.approx(0.3747, abs=0.02)
    assert table.cem["chained bag of words"] == pytest.approx(0.6535, abs=0.005)
    # Another implementation, whose vectoriser settings we do not know: within one standard error of F1.
    assert table.f1["character n-grams"] == pytest.approx(0.487, abs=0.025)
