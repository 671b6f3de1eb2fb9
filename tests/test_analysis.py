import pandas as pd
import pytest
from scipy import stats

from helpers.analysis import seed_spread


def scores(**runs):
    table = pd.concat({run: pd.DataFrame({"f1": values}) for run, values in runs.items()})
    return table.rename_axis(["run", "seed"])


def test_the_spread_of_seeds_is_the_pooled_deviation_of_students_t_test():
    one, other = [0.57, 0.59, 0.58], [0.61, 0.56]
    error = (0.58 - 0.585) / stats.ttest_ind(one, other).statistic
    spread = seed_spread(scores(one=one, other=other, alone=[0.9]))["f1"]
    assert spread == pytest.approx(error / (1 / 3 + 1 / 2) ** 0.5)


@pytest.mark.filterwarnings("error")
def test_single_seeds_have_no_spread():
    assert seed_spread(scores(one=[0.5], other=[0.6])).isna().all()
