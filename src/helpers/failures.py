"""Where a model errs: its misses and false alarms, in groups of comments."""

import numpy as np
import pandas as pd

FEWEST = 10  # a rate over fewer comments is mostly noise, and could give their labels away
TELLING_FEATURES = ("sarcasm", "stereotype", "argumentation", "insult")


def error_rates(comments: pd.DataFrame, flagged: np.ndarray, groups: pd.Series) -> pd.DataFrame:
    """In each group: the toxic comments and the share missed, the harmless ones and the share flagged.

    `flagged` has a row of decisions for each seed, and the shares are means over the seeds.
    """
    toxic, flags = comments["toxicity_level"] > 0, pd.Series(np.atleast_2d(flagged).mean(axis=0), comments.index)
    errors = pd.DataFrame({"missed": (1 - flags).where(toxic), "false alarms": flags.where(~toxic)})
    by_group = errors.groupby(groups, observed=True)
    counts = by_group.count()
    rates = by_group.mean().where(counts >= FEWEST).round(2)
    table = rates.assign(toxic=counts["missed"], harmless=counts["false alarms"])
    return table[["toxic", "missed", "harmless", "false alarms"]].rename(index=str)


def by_feature(comments: pd.DataFrame, flagged: np.ndarray) -> pd.DataFrame:
    """The same for the comments with each feature, and for those without it."""
    tables = [
        error_rates(comments, flagged, comments[name].map({0: f"no {name}", 1: name}).rename("feature"))
        for name in TELLING_FEATURES
    ]
    return pd.concat([table.sort_index(key=lambda names: names.str.startswith("no ")) for table in tables])
