"""The plot style, and the figures that several notebooks draw."""

import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from helpers import paper

# Okabe and Ito's colours, which stay distinct under every common kind of colour blindness.
BLUE, ORANGE, GREY = "#0072B2", "#E69F00", "#777777"
METRIC_NAMES = {"f1": "F1 (subtask 1)", "cem": "CEM (subtask 2)"}


def use_style() -> None:
    plt.style.use(Path(__file__).with_name("figures.mplstyle"))


def show(finding: str, caption: str = "") -> None:
    """Give the current figure its finding as a title and its provenance as a caption, and show it."""
    figure = plt.gcf()
    letters = int(figure.get_figwidth() * 10.5)
    figure.suptitle(textwrap.fill(finding, letters), x=0.01, ha="left")
    if caption:
        figure.supxlabel(textwrap.fill(caption, int(letters * 1.6)), x=0.01, ha="left", fontsize=8, color=GREY)
    plt.show()


def bars(values: pd.Series | pd.DataFrame, label: str, number: str = "{:.2f}", ax: Axes | None = None) -> None:
    """Labelled horizontal bars, in the order of the rows. Each column of a table is a colour."""
    table = pd.DataFrame(values)
    ax = ax or plt.subplots(figsize=(7.5, 1.5 + 0.18 * len(table) * (0.6 + table.shape[1])))[1]
    table.plot.barh(ax=ax, width=0.8, legend=False)
    for container in ax.containers:
        ax.bar_label(container, fmt=number, padding=3, fontsize=8)  # type: ignore[arg-type]
    ax.invert_yaxis()
    ax.margins(x=0.12)
    ax.grid(False, axis="y")
    ax.set_xlabel(label)
    if "%" in number:
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if table.shape[1] > 1:
        ax.legend(title=table.columns.name, loc="upper left", bbox_to_anchor=(1, 1))


def heatmap(table: pd.DataFrame, number: str = ".0f") -> None:
    import seaborn as sns  # slow to import, and most notebooks draw no heatmap

    _, ax = plt.subplots(figsize=(7.5, 1.5 + 0.45 * len(table)))
    sns.heatmap(table, annot=True, fmt=number, cmap="Blues", cbar=False, linewidths=2, ax=ax)
    ax.grid(False)
    ax.tick_params(labelrotation=0, length=0)


def loss_curves(losses: pd.DataFrame) -> None:
    _, ax = plt.subplots()
    for task, curve in losses.items():
        ax.plot(curve.dropna(), label=task)
    ax.set(xlabel="epoch", ylabel="training loss", ylim=(0, None))
    ax.legend(title="task", loc="upper left", bbox_to_anchor=(1, 1))


def beside_the_paper(scores: pd.DataFrame) -> None:
    """A dot for each of our seeds, and a diamond for the paper's single run."""
    names = list(scores.index.unique("run"))
    _, axes = plt.subplots(1, 2, sharey=True, figsize=(7.5, 1.9 + 0.3 * len(names)))
    for ax, (metric, label) in zip(axes, METRIC_NAMES.items(), strict=True):
        rows = [names.index(name) for name in scores.index.get_level_values("run")]
        ax.scatter(scores[metric], rows, alpha=0.8, label="ours", zorder=3)
        ax.scatter(paper.RUNS[metric].reindex(names), range(len(names)), marker="D", label="paper (BETO)", zorder=3)
        ax.set_xlabel(label)
        ax.margins(x=0.15)
    axes[0].set(yticks=range(len(names)), yticklabels=names, ylabel="run", ylim=(len(names) - 0.5, -0.5))
    axes[1].legend(loc="upper left", bbox_to_anchor=(1, 1))


def intervals(gains: pd.DataFrame, label: str) -> None:
    """Each difference with its interval. One that crosses zero is grey."""
    _, ax = plt.subplots(figsize=(7.5, 1.7 + 0.3 * len(gains)))
    rows = np.arange(len(gains))
    colours = [GREY if row.low <= 0 <= row.high else BLUE for row in gains.itertuples()]
    ax.hlines(rows, gains["low"].tolist(), gains["high"].tolist(), colors=colours or GREY, linewidth=2)
    ax.scatter(gains["gain"].tolist(), rows, c=colours, zorder=3)
    ax.axvline(0, color="black", linewidth=1)
    names = [f"{row.metric.upper()}: run {row.comparison}" for row in gains.itertuples()]
    ax.set(yticks=rows, yticklabels=names, xlabel=label, ylabel="comparison", ylim=(max(len(gains), 1) - 0.5, -0.5))
