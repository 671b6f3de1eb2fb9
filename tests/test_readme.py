import base64
import re

import pandas as pd
from conftest import ROOT

from helpers import analysis, paper
from helpers.runs import ALL_RUNS, DEFAULT_RUNS
from helpers.study import Study


def test_the_headline_table_is_the_published_runs_beside_the_papers():
    rows = re.findall(r"^\| (\d\S*|features|best) \|[^|]*\|(.*)\|$", (ROOT / "README.md").read_text(), re.MULTILINE)
    shown = pd.DataFrame({run: [float(cell.strip() or "nan") for cell in cells.split("|")] for run, cells in rows}).T
    runs = Study("published", runs=list(ALL_RUNS)).finished()
    ours, seeds = analysis.mean_scores(runs), pd.Series(runs).map(len).astype(float)
    columns = [seeds, ours["f1"], paper.RUNS["f1"], ours["cem"], paper.RUNS["cem"]]
    expected = pd.concat(columns, axis=1, ignore_index=True)
    pd.testing.assert_frame_equal(shown, expected, atol=0.00051, rtol=0, check_names=False)


def test_no_stored_seed_is_left_out_of_the_published_study():
    study = Study("published", runs=list(ALL_RUNS))
    stored = pd.read_csv(ROOT / "results" / "summary.csv", dtype={"run": str}).query("run in @study.runs")
    listed = study.jobs({*DEFAULT_RUNS, *stored["run"]})  # 5-whole counts once it is stored
    assert sorted(zip(stored["run"], stored["seed"], strict=True)) == sorted(listed)


def test_the_headline_figure_is_notebook_09s():
    figure = base64.b64encode((ROOT / "docs" / "headline.png").read_bytes()).decode()
    assert "(docs/headline.png)" in (ROOT / "README.md").read_text()
    assert figure in (ROOT / "notebooks" / "09_results.ipynb").read_text()
