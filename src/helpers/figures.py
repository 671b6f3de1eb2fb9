"""The plot style, and the figures that several notebooks draw."""

import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import Bbox

from helpers import paper

# Okabe and Ito's colours, which stay distinct under every common kind of colour blindness.
BLUE, ORANGE, RED, GREY = "#0072B2", "#E69F00", "#D55E00", "#777777"
METRIC_NAMES = {"f1": "F1 (subtask 1)", "cem": "CEM (subtask 2)", "average_precision": "average precision"}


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
    for container, (_, column) in zip(ax.containers, table.items(), strict=True):
        labels = ["" if pd.isna(value) else number.format(value) for value in column]  # pandas draws a gap as 0
        ax.bar_label(container, labels, padding=3, fontsize=8)  # type: ignore[arg-type]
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


def labelled_points(x: pd.Series, y: pd.Series) -> None:
    """A point for each label of the index. A name goes to the first side of its point where it covers no other."""
    figure, ax = plt.subplots(figsize=(7.5, 4.6))
    ax.scatter(x, y, zorder=3)
    ax.margins(0.2, 0.08)
    figure.draw_without_rendering()
    taken = [Bbox([point - 4, point + 4]) for point in ax.transData.transform(np.column_stack([x, y]))]
    for name in x.index:
        text = ax.annotate(name, (x[name], y[name]), (0, 0), textcoords="offset points", fontsize=8.5, va="center")
        text.set_bbox({"color": "white", "pad": 0.5})  # so that no line runs through the name
        for offset, side in [((6, 0), "left"), ((-6, 0), "right"), ((0, 10), "center"), ((0, -10), "center")]:
            text.set(position=offset, horizontalalignment=side)
            if not text.get_window_extent().count_overlaps(taken):
                break
        taken.append(text.get_window_extent().padded(3))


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
    for ax, metric in zip(axes, ("f1", "cem"), strict=True):
        rows = [names.index(name) for name in scores.index.get_level_values("run")]
        ax.scatter(scores[metric], rows, alpha=0.8, label="ours", zorder=3)
        ax.scatter(paper.RUNS[metric].reindex(names), range(len(names)), marker="D", label="paper (BETO)", zorder=3)
        ax.set_xlabel(METRIC_NAMES[metric])
        ax.margins(x=0.15)
    axes[0].set(yticks=range(len(names)), yticklabels=names, ylabel="run", ylim=(len(names) - 0.5, -0.5))
    axes[1].legend(loc="upper left", bbox_to_anchor=(1, 1))


def intervals(gains: pd.DataFrame, rows: str, panels: str, label: str) -> None:
    """Each gain with its interval, in a row and a panel for each value of those columns. Grey ones cross zero."""
    names, groups = list(gains[rows].unique()), list(gains.groupby(panels, sort=False))
    size = (7.5, 2.1 + 0.25 * len(names))
    _, (axes,) = plt.subplots(1, len(groups), sharex=True, sharey=True, squeeze=False, figsize=size)
    for ax, (title, group) in zip(axes, groups, strict=True):
        heights = group[rows].map(names.index)
        colours = np.select([group["low"] > 0, group["high"] < 0], [BLUE, RED], GREY).tolist()
        ax.hlines(heights, group["low"], group["high"], colors=colours, linewidth=2)
        ax.scatter(group["gain"], heights, c=colours, zorder=3, s=25)
        if "paper" in group:
            ax.scatter(group["paper"], heights + 0.27, marker="D", s=16, color=ORANGE, zorder=4, label="paper (BETO)")
        ax.axvline(0, color="black", linewidth=1)
        ax.set_title(METRIC_NAMES.get(str(title), str(title)), fontsize=9.5)
        ax.set_xlabel(label)
    axes[0].set(yticks=range(len(names)), yticklabels=names, ylabel=rows, ylim=(len(names) - 0.4, -0.6))
    if "paper" in gains:
        axes[-1].scatter([], [], color=GREY, s=25, label="ours")
        axes[-1].legend(reverse=True, loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0)
