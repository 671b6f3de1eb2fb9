"""Drawings of ideas, not of data."""

from collections.abc import Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from helpers.figures import BLUE, GREY, ORANGE
from helpers.runs import Task, corpora_of


def shared_encoder(tasks: Sequence[Task]) -> None:
    """Corpora below, their heads above, and between them the one encoder that all of them pass through."""
    corpora = corpora_of(tasks)
    _, ax = plt.subplots(figsize=(7.5, 3.2))
    ax.set(xlim=(-0.5, len(corpora) - 0.5), ylim=(-0.3, 2.35))
    ax.axis("off")
    ax.barh(1, len(corpora) - 0.2, 0.5, -0.4, color=BLUE)
    ax.text((len(corpora) - 1) / 2, 1, "one encoder: every task changes it", color="white", ha="center", va="center")
    for x, corpus in enumerate(corpora):
        heads = sum(task.corpus == corpus for task in tasks)
        _box(ax, x, 0, f"a batch of\n{corpus}", "#E8E8E8")
        _box(ax, x, 2, f"{heads} linear\nhead{'s' * (heads > 1)}", ORANGE)
        for start in (0.25, 1.27):
            ax.annotate("", (x, start + 0.48), (x, start), arrowprops={"arrowstyle": "->", "color": GREY})
        ax.text(x + 0.04, 1.5, "[CLS]", fontsize=8, color=GREY, va="center")


def padded_and_packed(lengths: Sequence[int]) -> None:
    """The same texts as a padded rectangle, and as one packed row with the pairs of tokens that may attend."""
    _, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.6), width_ratios=(1.3, 1))
    texts, colours = np.arange(len(lengths)), ["#E8E8E8", *sns.color_palette(n_colors=len(lengths))]
    padded = (np.arange(max(lengths)) < np.array(lengths)[:, None]) * (texts[:, None] + 1)
    text_of_token = np.repeat(texts + 1, lengths)
    allowed = (text_of_token[:, None] == text_of_token) * text_of_token
    for ax, cells in ((left, padded), (right, allowed)):
        sns.heatmap(cells, cmap=colours, vmin=0, cbar=False, linewidths=0.5, square=True, xticklabels=4, ax=ax)
        ax.grid(False)
        ax.set_yticks([])
    left.set(title="padded: grey cells are wasted", xlabel="token", ylabel="text")
    right.set(title="packed: who may look at whom", xlabel="token looked at", ylabel="token that looks")


def _box(ax: Axes, x: float, y: float, text: str, colour: str) -> None:
    ax.text(x, y, text, ha="center", va="center", bbox={"boxstyle": "round,pad=0.5", "fc": colour, "ec": "none"})


def turns(epochs: dict[str, list[str]]) -> None:
    """A row for each epoch, and a square for each step, coloured and patterned by its corpus."""
    _, ax = plt.subplots(figsize=(7.5, 2.1))
    corpora = sorted({corpus for steps in epochs.values() for corpus in steps})
    for corpus, hatch in zip(corpora, cycle(["", "///", "..."])):
        places = [
            (row, at) for row, steps in enumerate(epochs.values()) for at, name in enumerate(steps) if name == corpus
        ]
        rows, steps = zip(*places, strict=True)
        ax.barh(rows, 1, 0.6, left=steps, hatch=hatch, edgecolor="white", label=corpus)
    ax.set(yticks=range(len(epochs)), yticklabels=list(epochs), xlabel="step")
    ax.invert_yaxis()
    ax.grid(False)
    ax.legend(title="corpus", loc="upper left", bbox_to_anchor=(1, 1))
