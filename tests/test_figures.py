import matplotlib.pyplot as plt
import pandas as pd

from helpers import figures


def test_a_missing_value_is_not_labelled_as_zero():
    ax = plt.Figure().subplots()
    figures.bars(pd.DataFrame({"a": [0.5, None], "b": [0.0, 0.25]}), "share", "{:.0%}", ax)
    assert [text.get_text() for text in ax.texts] == ["50%", "", "0%", "25%"]
