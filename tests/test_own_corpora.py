import shutil

import pandas as pd
import pytest
from conftest import ROOT

import helpers
from helpers.corpora.own import read_declarations
from helpers.datasets import Datasets
from helpers.errors import UserError
from helpers.predictor.building import train_model

DECLARATION = '[forum]\nfile = "forum.csv"\ntext = "mensaje"\nlabels = ["tono", "tema"]\ngroup = "hilo"\n'


@pytest.fixture
def declare(tmp_path):
    """A forum in which one word gives the tone away, saved as Spanish Excel would."""
    rows = [
        {
            "Mensaje": f"{['de la', 'en el', 'más'][row % 3]} {['gracias', 'idiota'][row % 2]}",
            "Tono": ["amable", "Borde", "AMABLE ", "borde"][row % 4],
            "Tema": "" if row == 5 else "ABC"[row % 3],
            "Hilo": row // 20,
        }
        for row in range(200)
    ]
    pd.DataFrame(rows).to_csv(tmp_path / "forum.csv", sep=";", index=False, encoding="cp1252")

    def write(text=DECLARATION):
        (tmp_path / "corpora.toml").write_text(text, "utf-8")
        return tmp_path / "corpora.toml"

    return write


def test_labels_are_found_and_groups_are_held_out_whole(declare, sample):
    datasets = Datasets(sample, declare())
    tasks = [(task.name, task.labels) for task in datasets.own_tasks("auxiliary")]
    assert tasks == [("forum_tono", ("amable", "Borde")), ("forum_tema", ("A", "B", "C"))]
    rows = datasets.auxiliary("forum")
    assert list(rows["forum_tema"][:6]) == [0, 1, 2, 0, 1, -1]
    assert sorted(rows.groupby("group")["held_out"].mean()) == [0] * 9 + [1]


@pytest.mark.parametrize("name", ["forum.xlsx", "forum.jsonl"])
def test_a_workbook_or_json_lines_give_the_same_rows(declare, tmp_path, name):
    table = pd.read_csv(tmp_path / "forum.csv", sep=";", encoding="cp1252")
    table.to_excel(tmp_path / "forum.xlsx", index=False)
    table.to_json(tmp_path / "forum.jsonl", orient="records", lines=True)
    expected = read_declarations(declare())["forum"].read()
    assert read_declarations(declare(DECLARATION.replace("forum.csv", name)))["forum"].read().equals(expected)


@pytest.mark.parametrize("name", ["forum.csv", "forum.xlsx", "forum.jsonl"])
@pytest.mark.parametrize("header", ["Categoría", "categori\u0301a", "CATEGORIA", "Categoría: *", "\u200bcategoría"])
def test_every_format_finds_a_column_however_it_is_spelt(declare, tmp_path, name, header):
    table = pd.DataFrame({"mensaje": ["hola", "adiós"], header: ["b", "a"]})
    table.to_csv(tmp_path / "forum.csv", index=False)
    table.to_excel(tmp_path / "forum.xlsx", index=False)
    table.to_json(tmp_path / "forum.jsonl", orient="records", lines=True)
    config = declare(f'[forum]\nfile = "{name}"\ntext = "mensaje"\nlabels = "categoría"\n')
    assert list(read_declarations(config)["forum"].read()["forum_categoría"]) == [1, 0]


def read_forum(declare, tmp_path, rows):
    (tmp_path / "forum.csv").write_text("hilo,mensaje,tono\n" + rows, "utf-8")
    corpus = read_declarations(declare(DECLARATION.replace(', "tema"', "")))["forum"]
    return corpus.tasks[0].labels, corpus.read()


def test_rows_of_units_and_totals_add_no_label(declare, tmp_path):
    labels, rows = read_forum(declare, tmp_path, ",,0/1\n1,hola,0\n1,tonto,1\n2,idiota total,1\nTotal, ,2\n")
    assert labels == ("0", "1") and list(rows["forum_tono"]) == [0, 1, 1]
    assert rows.attrs["notes"] == ["rows with no text passed over: 2"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,hola,0\n1,tonto,1\n2,idiota,1\n,TOTAL:,2\n", "line 5: this looks like a row of totals"),
        ("1,hola,0\n1,tonto,1\n,Total general,1\n", "line 4: this looks like a row of totals"),
        ("1,,0\n1, ,1\n", "the column mensaje is empty"),
    ],
)
def test_a_text_column_with_totals_or_nothing_is_refused(declare, tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        read_forum(declare, tmp_path, rows)


def test_spellings_of_one_label_are_one_class(declare, tmp_path):
    tones = ["sátira.", "sa\u0301tira", "ＳÁＴＩＲＡ", "amable"]
    (tmp_path / "forum.csv").write_text("mensaje,tono,hilo\n" + "".join(f"hola,{tone},1\n" for tone in tones), "utf-8")
    corpus = read_declarations(declare(DECLARATION.replace(', "tema"', "")))["forum"]
    assert list(corpus.read()["forum_tono"]) == [1, 1, 1, 0]


def test_an_auxiliary_corpus_joins_the_multi_task_runs_under_their_own_name(declare, new_study):
    study = new_study(settings={"own_corpora": declare(), "task_weights": {"forum_tema": 0.5}, "max_length": 16})
    result = study.result("features", 1)
    assert result.run == "features+forum" and result.record["head_scores"]["forum_tono"]["rows"] == 20
    assert study.recipe("1", 1)["models"] == [["toxicity"], ["toxicity_level"]]


def test_a_target_is_learnt_with_no_other_corpus(declare, tiny, tmp_path):
    config = declare(DECLARATION + 'role = "target"\npositive = { tono = ["borde"] }\n')
    settings = {"own_corpora": config, "learning_rate": 1e-2, "epochs": 8}
    train_model(tmp_path / "model", profile="cpu", data=tmp_path, encoder=tiny, settings=settings)
    table = helpers.load_model(tmp_path / "model").predict(["de la idiota", "más gracias", ""])
    assert list(table) == ["p_forum_tono", "forum_tono", "forum_tema", *(f"p_forum_tema_{label}" for label in "ABC")]
    assert list(table["forum_tono"][:2]) == [1, 0] and list(table["forum_tema"][:2]) == ["A", "C"]
    assert table.iloc[2].isna().all()


def test_a_study_refuses_another_target(declare, new_study):
    with pytest.raises(UserError, match="detoxis train"):
        new_study(settings={"own_corpora": declare(DECLARATION + 'role = "target"')}).pending()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[forum]\n", "", "under a heading"),
        ("[forum]", "[forum", "not valid TOML"),
        ("[forum]", "[hateval]", r"rename \[hateval\]"),
        ("labels", "label", "labels: field required"),
        ('"mensaje"', '"texto"', "no column texto"),
        ("forum.csv", "other.csv", "other.csv"),
        ('"tema"]', '"tono"]', "two tasks"),
        ('group = "hilo"', 'positive = { tono = ["bordes"] }', "no row has 'bordes'"),
        ('group = "hilo"', 'positive = { hilo = ["1"] }', "not among"),
        ('group = "hilo"', 'positive = { tono = ["borde", "amable"] }', "1 different labels"),
    ],
)
def test_a_mistake_in_the_declaration_is_named(declare, old, new, message):
    with pytest.raises(UserError, match=message):
        read_declarations(declare(DECLARATION.replace(old, new)))


def test_the_documented_offendes_declaration_reads_the_real_corpus(corpora, tmp_path):
    shutil.copy(ROOT / "data" / "offendes.toml", tmp_path)
    (tmp_path / "raw").symlink_to(corpora)
    rows = read_declarations(tmp_path / "offendes.toml")["offendes"].read()
    labels = pd.read_csv(corpora / "offendes" / "training_set.tsv", sep="\t")["label"]
    assert len(rows) == 16_710 and list(rows["offendes_label"]) == list(labels.isin(["OFP", "OFG"]))
