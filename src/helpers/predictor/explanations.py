"""Which words drove a score: take each word out in turn, and see how far the probability falls."""

import html
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.errors import UserError

if TYPE_CHECKING:
    from helpers.predictor.scoring import Predictor

RAISES, LOWERS = "230, 159, 0", "86, 180, 233"  # orange and blue, as red, green and blue
FULL_COLOUR = 0.05  # effects that are all smaller than this stay pale


@dataclass
class Explanation:
    label: str
    probability: float
    words: pd.DataFrame  # each word of the cleaned text, and its `effect`: the probability with it, less that without

    def _repr_html_(self) -> str:
        strongest, marked = max(self.words["effect"].abs().max(), FULL_COLOUR), []
        for word, effect in self.words.itertuples(index=False):
            colour = f"rgba({RAISES if effect > 0 else LOWERS}, {abs(effect) / strongest:.2f})"
            marked.append(f'<span style="background: {colour}" title="{effect:+.3f}">{html.escape(word)}</span>')
        # The classes keep Jupyter from reading a user's dollar signs as mathematics.
        heading = f"<b>{html.escape(self.label)}: {self.probability:.2f}</b>"
        return f'<p class="tex2jax_ignore mathjax_ignore" style="line-height: 1.8">{heading} {" ".join(marked)}</p>'


def explain(predictor: Predictor, text: str) -> Explanation:
    """Of a long text it explains the window that scores highest, which is the one that decides. Other words get 0."""
    if not text.strip():
        raise UserError("A blank text has no score to explain.")
    target, cleaned = predictor.tasks[0], predictor.clean(text)
    words = list(re.finditer(r"\S+", cleaned))
    encoding = predictor.tokenizer.encode(cleaned, add_special_tokens=False)
    tokens = np.array(encoding.ids, dtype=int)
    # A token belongs to the word in which it ends, since it may start with the space before that word.
    word_of_token = np.searchsorted([word.end() for word in words], [end for _, end in encoding.offsets])

    windows = predictor.windows(encoding.ids)
    scores = predictor.read([tokens[window].tolist() for window in windows])[target.name]
    label = 1 if target.is_yes_or_no else int(scores.mean(axis=0).argmax())
    best = int(scores[:, label].argmax())
    tokens, word_of_token = tokens[windows[best]], word_of_token[windows[best]]

    effects = np.zeros(len(words))
    if len(present := np.unique(word_of_token)):
        without = predictor.read([tokens[word_of_token != word].tolist() for word in present])[target.name]
        effects[present] = scores[best, label] - without[:, label]
    name = target.name if target.is_yes_or_no else f"{target.name} = {target.labels[label]}"
    table = pd.DataFrame({"word": [word[0] for word in words], "effect": effects})
    return Explanation(name, float(scores[best, label]), table)
