"""Systems without an encoder: the organisers' baselines, two constant floors, and one on character n-grams.

Each takes the training comments and some texts, and returns its answers to both subtasks for those texts.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from helpers.errors import UserError
from helpers.metrics import score_subtasks

type Answers = tuple[np.ndarray, np.ndarray]  # toxic or not, and the level

MAX_TERMS = 5000


def nothing_toxic(train: pd.DataFrame, texts: Iterable[str]) -> Answers:
    return _from_levels(np.array([0 for _ in texts], dtype=int))


def everything_toxic(train: pd.DataFrame, texts: Iterable[str]) -> Answers:
    """Always level 1, the commonest toxic level of DETOXIS."""
    return _from_levels(np.array([1 for _ in texts], dtype=int))


def random_levels(train: pd.DataFrame, texts: Iterable[str]) -> Answers:
    # RandomState, unlike default_rng, promises the same draws in every NumPy version.
    return _from_levels(np.random.RandomState(0).randint(4, size=len(list(texts))))


def bag_of_words(train: pd.DataFrame, texts: Iterable[str]) -> Answers:
    return _from_levels(_word_svm(train["comment"], train["toxicity_level"], texts))


def chained_bag_of_words(train: pd.DataFrame, texts: Iterable[str]) -> Answers:
    """One model decides what is toxic; a second, which has seen only toxic comments, gives those their level."""
    texts = list(texts)
    toxic = train[train["toxicity_level"] > 0]
    levels = _word_svm(train["comment"], train["toxicity_level"] > 0, texts)
    if levels.any():
        levels *= _word_svm(toxic["comment"], toxic["toxicity_level"], texts)
    return _from_levels(levels)


def ngram_steps(comments: int) -> tuple[TfidfVectorizer, LogisticRegression]:
    """Character n-grams for this many training comments, and a regression in which all classes count equally."""
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=min(2, comments), sublinear_tf=True)
    return vectorizer, LogisticRegression(class_weight="balanced", max_iter=1000)


def character_ngrams(train: pd.DataFrame, texts: Iterable[str]) -> Answers:
    """A logistic regression per subtask."""
    vectorizer, model = ngram_steps(len(train))
    known, unknown = vectorizer.fit_transform(train["comment"]), vectorizer.transform(texts)
    toxic, level = (_fit_predict(model, known, train[target], unknown) for target in ("toxicity", "toxicity_level"))
    return toxic, level


BASELINES: dict[str, Callable[[pd.DataFrame, Iterable[str]], Answers]] = {
    "nothing toxic": nothing_toxic,
    "everything toxic": everything_toxic,
    "random": random_levels,
    "bag of words": bag_of_words,
    "chained bag of words": chained_bag_of_words,
    "character n-grams": character_ngrams,
}


def score_baselines(train: pd.DataFrame, gold: pd.DataFrame) -> pd.DataFrame:
    """A row of the five metrics for each baseline, fitted on `train` and scored on `gold`."""
    if train.empty or gold.empty:
        raise UserError("The baselines need at least one comment to learn from and one to score.")
    scores = {
        name: score_subtasks(gold["toxicity_level"], *baseline(train, gold["comment"]))
        for name, baseline in BASELINES.items()
    }
    return pd.DataFrame.from_dict(scores, orient="index").rename_axis("baseline")


def _from_levels(levels: np.ndarray) -> Answers:
    return (levels > 0).astype(int), levels


def _word_svm(comments: pd.Series, labels: pd.Series, texts: Iterable[str]) -> np.ndarray:
    """The organisers' BOWClassifier: a linear SVM on the TF-IDF of the commonest words and word pairs."""
    counter = CountVectorizer(strip_accents="unicode", ngram_range=(1, 2))
    counts = counter.fit_transform(comments)
    # The cut falls among equally frequent terms. `max_features` would break that tie differently on different
    # processors; a stable sort breaks it alphabetically.
    kept = np.sort(np.argsort(-np.asarray(counts.sum(axis=0)).ravel(), kind="stable")[:MAX_TERMS])
    tfidf = TfidfTransformer()
    known, unknown = tfidf.fit_transform(counts[:, kept]), tfidf.transform(counter.transform(texts)[:, kept])
    # The same model as kernel="linear", but one matrix product is much faster than libsvm's row by row.
    return _fit_predict(SVC(kernel="precomputed"), (known @ known.T).toarray(), labels, (unknown @ known.T).toarray())


def _fit_predict(model: BaseEstimator, known: np.ndarray, labels: pd.Series, unknown: np.ndarray) -> np.ndarray:
    classes = labels.to_numpy(dtype=int)
    if len(set(classes)) == 1:  # scikit-learn refuses to fit a single class
        return np.full(unknown.shape[0], classes[0])
    with threadpool_limits(1):  # more threads are slower here, and would make rounding depend on the core count
        return model.fit(known, classes).predict(unknown)
