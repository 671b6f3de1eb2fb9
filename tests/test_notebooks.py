import json
import os
import re
import shutil
import subprocess
import sys

import matplotlib
import nbformat
import pandas as pd
import papermill
import pytest
from conftest import ROOT
from IPython.core.interactiveshell import InteractiveShell

from helpers.tools.pipeline import notebooks_for

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))[:-1]  # the last one needs a model


def run_here(path, **parameters):
    """Every cell, then the exercises' solutions unless runs are left out. It spares a kernel's start."""
    matplotlib.use("agg")
    shell = InteractiveShell.instance()
    shell.reset()
    cells = nbformat.read(path, 4).cells
    for cell in cells:
        if cell.cell_type == "code":
            shell.run_cell(cell.source, store_history=True).raise_error()
            if "parameters" in cell.metadata.get("tags", []):
                shell.push(parameters)
    solutions = re.findall(r"```python\n(.*?)```", "".join(cell.source for cell in cells), re.DOTALL)
    for solution in [] if "runs" in parameters else solutions:
        shell.run_cell(solution).raise_error()
    matplotlib.pyplot.close("all")
    return shell.user_ns, solutions


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_solutions_run(path):
    assert len(run_here(path)[1]) >= 2


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
@pytest.mark.parametrize(
    ("number", "run"),
    [(2, "1"), (5, "2"), (6, "3"), (7, "4"), (8, "5"), (9, "3"), (9, "1,2"), (11, "best"), (12, "best")],
)
def test_a_notebook_runs_alone_with_few_runs_and_no_test_labels(tiny, data, tmp_path, number, run):
    (data / "detoxis" / "test_gold.csv").unlink()
    shutil.rmtree(data / "hatecheck")
    settings = {"epochs": 1, "max_length": 16}
    names, _ = run_here(
        NOTEBOOKS[number], profile="demo", encoder=tiny, data=data, out=tmp_path, runs=run, seeds=2, settings=settings
    )
    assert names["study"].settings.split == "validation"
    trained = {name: len(results) for name, results in names["study"].finished().items()}
    assert trained == ({} if number == 2 else dict.fromkeys(run.split(","), 2))


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
def test_notebook_08_measures_the_cap_against_the_same_seed(tiny, tmp_path):
    settings = {"epochs": 1, "max_length": 16, "auxiliary_cap": 5}
    names, _ = run_here(
        NOTEBOOKS[8], profile="demo", encoder=tiny, out=tmp_path, runs="5,5-whole", seeds=2, settings=settings
    )
    assert [(result.run, result.seed) for result in sum(names["pair"].values(), [])] == [("5", 1), ("5-whole", 1)]
    compared = names["cost"][["system", "reference", "metric"]].to_numpy().tolist()
    assert compared == [["5-whole", "5", "f1"], ["5-whole", "5", "cem"]]
    assert set(names["heads"].index) == {"hateval", "haternet", "mex_a3t", "intertass", "emoevent", "universal_joy"}
    assert names["heads"]["run 5-whole"]["hateval"] == names["uncapped"].record["head_scores"]["hateval"]["macro_f1"]


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
def test_the_notebook_on_users_own_comments_runs_with_its_solutions(tiny):
    names, _ = run_here(ROOT / "notebooks" / "13_your_own_comments.ipynb", encoder=tiny, settings={"epochs": 1})
    assert names["scores"]["p_toxic"].notna().tolist() == [True, True, True, False]


def test_the_study_runs_through_papermill_from_any_folder(detoxis, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    error, printed = detoxis("study", "--encoder", tiny, "--out", "out", "--set", "epochs=1", "--set", "max_length=16")
    assert error is None
    assert "will take about" in printed and "not findings" in printed
    assert list(pd.read_csv("out/summary.csv")["run"]) == ["1", "features", "2", "3", "4", "5", "best", "best-ensemble"]
    executed = sorted((tmp_path / "out" / "notebooks").iterdir())
    assert [path.name for path in executed] == [path.name for path in NOTEBOOKS]
    assert all("not findings" in path.read_text() and "image/png" in path.read_text() for path in executed)
    assert "Run 3, seed 1: computed" in executed[6].read_text() and "Run 2, seed 1: reused" in executed[6].read_text()


@pytest.mark.parametrize(
    ("runs", "numbers"),
    [
        ({"1", "5"}, "01 02 03 04 08 09 00"),
        ({"5-whole"}, "01 02 03 09 00"),
        ({"best"}, "01 02 03 12 00"),
        ({"5", "best"}, "01 02 03 08 09 11 12 00"),
    ],
)
def test_a_part_of_the_study_skips_the_notebooks_about_the_rest(runs, numbers):
    assert " ".join(path.name[:2] for path in notebooks_for(runs)) == numbers


def test_the_site_has_every_notebook_with_its_figures_and_no_broken_link(tmp_path):
    """Sphinx warns of a link that leads nowhere, and of a page that the contents omit."""
    command = [sys.executable, "-m", "sphinx", "-qW", "--conf-dir", "docs/site", ".", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    assert "README.html" in (tmp_path / "index.html").read_text()
    for path in NOTEBOOKS:
        page = (tmp_path / "notebooks" / f"{path.stem}.html").read_text()
        assert page.count('src="../_images/') == path.read_text().count('"image/png"') > 0
        assert page.count("<summary>Solution") >= 2


def test_a_misspelt_papermill_parameter_stops_the_notebook(tmp_path):
    with pytest.raises(papermill.PapermillExecutionError, match="Did you mean 'profile'"):
        papermill.execute_notebook(NOTEBOOKS[4], tmp_path / "out.ipynb", {"profil": "demo"}, progress_bar=False)


def test_nbval_fails_when_a_stored_score_changes(tmp_path):
    for folder in ("src", "results", "notebooks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for path in tmp_path.glob("results/runs/3/*/record.json"):
        record = json.loads(path.read_text())
        record["scores"]["cem"] += 0.002
        path.write_text(json.dumps(record))
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "notebooks/06_run3_polarity.ipynb"]
    command += ["--nbval-sanitize-with", ROOT / "tests" / "nbval.cfg"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    report = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert "1 failed" in report and "mismatch" in report
