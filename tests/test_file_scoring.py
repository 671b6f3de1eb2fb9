import csv
import io
import json
import os
import re
import sys
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import limits
from helpers.errors import UserError
from helpers.tables import writers
from helpers.tables.comments import read_comments
from helpers.tools import file_scoring as scoring
from helpers.tools.file_scoring import score_file

INPUTS = Path(__file__).parent / "inputs"
NINE = list(csv.reader(io.StringIO((INPUTS / "clean.csv").read_text(encoding="utf-8"))))[1:]
TEXTS = [text for _, text in NINE]


class FakeModel:
    def __init__(self, fail_at=None):
        self.chunks, self.fail_at = [], fail_at

    def predict(self, texts):
        if len(self.chunks) == self.fail_at:
            raise KeyboardInterrupt
        self.chunks.append(texts)
        toxic = pd.Series([int("imbécil" in text) if text.strip() else None for text in texts], dtype="Int64")
        return pd.DataFrame({"p_toxic": toxic.astype("float32") * 0.8 + 0.123456, "toxicity": toxic})


def never_loaded():
    pytest.fail("the mistake should be refused before the model is loaded")


def parse(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Put text, bytes or a workbook in a file of that name, or on standard input for `-`."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        if isinstance(content, openpyxl.Workbook):
            content.save(buffer := io.BytesIO())
            content = buffer.getvalue()
        data = content.encode() if isinstance(content, str) else content
        if name == "-":
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        else:
            Path(name).write_bytes(data)
        return name

    return save


@pytest.fixture
def score(capsys):
    def score(file, column=None):
        score_file(FakeModel, str(file), None, column)
        return parse(capsys.readouterr().out)

    return score


@pytest.mark.parametrize("name", ["clean.csv", "excel_spanish.csv", "excel_unicode.txt"])
@pytest.mark.parametrize("piped", [False, True])
def test_the_same_nine_results(save, score, name, piped):
    header, *rows = score(save("-" if piped else name, (INPUTS / name).read_bytes()))
    assert header in (["id", "comment", "p_toxic", "toxicity"], ["ID", "Comentario", "p_toxic", "toxicity"])
    assert [row[:2] for row in rows] == [[id_, "'" + text if id_ == "013" else text] for id_, text in NINE]
    assert [row[2] for row in rows] == ["0.1235", "0.9235", *["0.1235"] * 3, "", *["0.1235"] * 3]
    assert [row[3] for row in rows] == ["0", "1", "0", "0", "0", "", "0", "0", "0"]


def test_a_long_comment_reaches_the_model_whole(score):
    rows = score(INPUTS / "insult_at_the_end.jsonl")
    assert {row[0]: row[-1] for row in rows[1:]} == {"calm": "0", "insult": "1", "both": "1"}


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "-"])
def test_two_text_columns_need_the_option(save, score, name):
    content = (INPUTS / "two_text_columns.csv").read_bytes()
    with pytest.raises(UserError, match="'titular', 'respuesta'.*--column"):
        score_file(never_loaded, save(name, content), None, None)
    assert read_comments(save(name, content), "RESPUESTA")[1] == ["Qué desastre de gestión.", "Ya era hora, menos mal."]


@pytest.mark.parametrize("name", ["TEXTO", " Comentarios ", "Téxto", "comment_text", "Texto del tuit", "Mensaje:"])
def test_usual_names(save, name):
    assert read_comments(save("a.csv", f"comment_id,{name},text_length\n1,hola,4\n"))[1] == ["hola"]


@pytest.mark.parametrize("name", ["a.csv", "-"])
@pytest.mark.parametrize(
    "content",
    [
        "Comentarios\nid;texto\n1;hola\n2;texto\n",
        "Comentarios;\n;\nid;texto\n1;hola\n;\n2;texto\n",
        "Informe, abril\nid,texto\n1,hola\n2,texto\n",
        "Fecha:,2021-03-01\nid,texto\n1,hola\n2,texto\n",
        "Autora,Ana\n\nid,texto\n1,hola\n2,texto\n",
        "sep=;\nid;texto\n1;hola\n2;texto\n",
        "id, texto\n1, hola\n2, texto\n",
        "sep=,\ntexto\nhola\ntexto\n",
        ",texto\n0,hola\n1,texto\n",
        "comment\nhola\ntexto\n\n",
        '{"text": "hola"}\n\n{"text": "texto", "n": 2}\n',
    ],
)
def test_the_header_is_told_from_titles_and_data(save, name, content):
    assert read_comments(save(name, content))[1] == ["hola", "texto"]


@pytest.mark.parametrize("name", ["a.txt", "-"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Hola, qué tal", "Bien, gracias", "Vale, adiós"],
        ["Sube un 12,5 %", "Baja un 3,2 %"],
        ["Buen artículo, texto, fotos", "", '"Ya veremos", dijo', '"sin cerrar'],
        ["Hola", "Menudo texto, vaya fotos", "Me gusta el titular, texto, fotos y todo lo demás"],
        ["idiota", "", "tonto", "vaya", "bah", "texto", "fin"],
        ["uno,dos"],
    ],
)
def test_plain_lines_are_all_comments(save, name, lines):
    assert read_comments(save(name, "\n".join(lines) + "\n\n"))[1] == lines


def test_one_column_keeps_its_commas_and_its_empty_rows(save):
    table, texts = read_comments(save("a.csv", 'opinión\nBueno, vale; sí\n\n"dos\nlíneas"\n""\n\n'))
    assert texts == ["Bueno, vale; sí", "", "dos\nlíneas", ""]
    assert "'opinión' is taken for the header" in table.notes[0]


def test_a_comment_that_spills_into_padding_is_pointed_out(save):
    table, _ = read_comments(save("a.csv", "id,comment,\n1,Hola, qué tal\n"))
    assert "'column 3' has cells but no name" in table.notes[0]


def test_json_values_keep_their_types(save, score):
    save("a.jsonl", '{"text": 2021, "by": {"n": [1]}}\n{"text": null, "ok": true}\n{"text": "a\\ud83d", "ok": NaN}\n')
    assert [row[:4] for row in score("a.jsonl")[1:]] == [
        ["2021", '{"n": [1]}', "", "0.1235"],
        ["", "", "true", ""],
        ["a\ufffd", "", "", "0.1235"],
    ]
    score_file(FakeModel, "a.jsonl", Path("b.jsonl"), None)
    first = Path("b.jsonl").read_text(encoding="utf-8").splitlines()[0]
    assert first == '{"text": 2021, "by": {"n": [1]}, "ok": null, "p_toxic": 0.1235, "toxicity": 0}'


def test_a_workbook_with_a_title_and_a_second_sheet(save):
    book = workbook(Notas=[["Exportado en marzo"]], Datos=[["Comentarios"], [], ["ID", "Texto"], *NINE])
    table, texts = read_comments(save("a.xlsx", book))
    assert texts == TEXTS
    assert "sheet 'Datos' is scored" in table.notes[0]
    assert "read as typed ('B10')" in table.notes[1]


def test_workbook_cells_read_as_they_are_shown(save):
    row = [7, 2021.0, 0.1 + 0.2, datetime(2021, 3, 1), datetime(2021, 3, 1, 9, 30), True]
    book = workbook(Datos=[["id", "text", "a", "b", "c", "d"], row])
    book["Datos"]["A2"].number_format = "000"
    table, _ = read_comments(save("a.xlsx", book))
    assert table.rows == {2: ["007", "2021", "0.3", "2021-03-01", "2021-03-01 09:30:00", "TRUE"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("-", "", "standard input is empty"),
        ("a.csv", "comment\n", "a.csv has no rows"),
        ("-", "Informe\n\nid; comment\n", "line 3: 'id; comment' may be a header or a comment"),
        ("-", "Informe\ncomment\n", "line 2: 'comment' may be a header or a comment"),
        ("a.txt", "idiota\n\ntexto\nfin\n", "line 3: 'texto' may be a header or a comment"),
        ("-", "\n```csv\ncomment\nhola\n```\n", "standard input starts with ```"),
        ("a.csv", "text,Comentario\na,b\n", "could be in any of 'text', 'Comentario'"),
        ("a.csv", "autor,tipo\nana,comentario\nluis,foto\n", "The columns are 'autor', 'tipo'"),
        ("a.csv", "1,hola\n2,texto\n3,adiós\n", "If the file has no header"),
        ("a.csv", "Hola, qué tal\nBien\n", "If the file has no header"),
        ("a.csv", "Qué gran reportaje.\nBien\n", "line 1: 'Qué gran reportaje.' may be a header or a comment"),
        ("-", "id,text\n1,a\n2,b,c\n", "standard input, line 3: the row has 3 cells"),
        ("a.txt", "hola\n" + "a" * 100_001, "a.txt, line 2: the comment has 100,001 characters"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "a.jsonl, line 2: this is not JSON"),
        ("a.jsonl", '{"text": ["a"]}', "a.jsonl, line 1: 'text' holds a list"),
        ("-", '// exported\n{"text": "a"}', "line 1: this is not JSON"),
        ("-", "id; text\n1;a\n2;b\n3;c\n4;d\nTotal\n", "line 6: the row has 1 cells"),
        ("-", '[{"text": "a"}]', "line 1: this is a JSON array"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "a.xls is an old .xls workbook"),
        ("a.xlsx", b"PK\x03\x04cut", "a.xlsx is damaged"),
        ("a.xlsx", workbook(), "a.xlsx is empty"),
        ("a.xlsx", workbook(A=[["text"], ["a"]], B=[["texto"], ["b"]]), "any of the sheets 'A', 'B'"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "binary",
)
def test_bad_input_is_refused_at_once(save, name, content, message):
    with pytest.raises(UserError, match=re.escape(message)):
        score_file(never_loaded, save(name, content), Path("new/out.csv"), None)
    assert not Path("new").exists()


def test_the_size_limit(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    for file in save("a.txt", "a\n" * 5001), save("-", "a\n" * 5001):
        with pytest.raises(UserError, match="is over the limit of 0.01 MB"):
            read_comments(file)
    with pytest.raises(UserError, match="once unpacked, is over the limit"):
        read_comments(save("a.xlsx", workbook(A=[["text"], ["a" * 20_000]])))


def test_input_columns_give_way_to_new_ones(save, score):
    header, row = score(save("a.csv", "toxicity,text,toxicity_input\nsí,hola,no\n"))
    assert header == ["toxicity_input_2", "text", "toxicity_input", "p_toxic", "toxicity"]
    assert row == ["sí", "hola", "no", "0.1235", "0"]


def test_a_custom_model_has_its_own_columns(save, capsys):
    class Custom:
        def predict(self, texts):
            return pd.DataFrame({"emotion": ["ira", None], "sure": pd.array([True, None])})

    score_file(Custom, save("a.txt", "uno\ndos\n"), None, None)
    assert capsys.readouterr() == ("comment,emotion,sure\nuno,ira,true\ndos,,\n", "")


@pytest.mark.parametrize(("out", "separator"), [("out.csv", ","), ("out.TSV", "\t")])
def test_text_is_never_a_formula(save, out, separator):
    risky, safe = ["=1", "+a", "-1+2", "@ana", "\tx", "\rx"], ["-3", "+1,5", "-1e-3", "a=b"]
    save("a.jsonl", "\n".join(json.dumps({"=name": text}) for text in risky + safe))
    score_file(FakeModel, "a.jsonl", Path(out), None)
    rows = parse(Path(out).read_bytes().decode(), delimiter=separator)
    assert [row[0] for row in rows] == ["\ufeff'=name", *("'" + text for text in risky), *safe]


def test_a_workbook_holds_text_as_text_and_scores_as_numbers(tmp_path):
    score_file(FakeModel, str(INPUTS / "clean.csv"), tmp_path / "out.xlsx", None)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet[2]] == [*NINE[0], 0.1235, 0]
    assert [cell.value for cell in sheet[7]] == ["012", None, None, None]
    assert (sheet["B8"].value, sheet["B8"].data_type) == (TEXTS[6], "s")


def test_what_excel_cannot_hold_is_refused(save, monkeypatch):
    with pytest.raises(UserError, match="a.txt, line 2: a cell is longer"):
        score_file(never_loaded, save("a.txt", "a\n" + "😀" * 16_384), Path("out.xlsx"), None)
    monkeypatch.setattr(writers, "EXCEL_ROWS", 2)
    with pytest.raises(UserError, match="a.txt has 2 rows"):
        score_file(never_loaded, "a.txt", Path("out.xlsx"), None)


def test_bad_outputs_are_refused_at_once(save, monkeypatch):
    save("a.csv", "text\nhola\n")
    Path("soft.csv").symlink_to("a.csv")
    Path("hard.csv").hardlink_to("a.csv")
    Path("folder.csv").mkdir()
    mistakes = dict.fromkeys(["a.csv", "soft.csv", "hard.csv", "absent/../a.csv"], "is the input itself")
    mistakes |= {"out.pdf": ".csv, .tsv", "folder.csv": "is a folder", "a.csv/out.csv": "Could not write"}
    for out, message in mistakes.items():
        with pytest.raises(UserError, match=message):
            score_file(never_loaded, "a.csv", Path(out), None)
    with Path("a.csv").open() as redirected, pytest.raises(UserError, match="is the input itself"):
        monkeypatch.setattr("sys.stdin", redirected)
        score_file(never_loaded, "-", Path("a.csv"), None)


@pytest.mark.parametrize("suffix", writers.WRITERS)
def test_an_interrupted_run_leaves_the_earlier_output(save, suffix):
    out = Path(save("out" + suffix, "earlier"))
    with pytest.raises(KeyboardInterrupt):
        score_file(lambda: FakeModel(fail_at=1), save("a.txt", "hola\n" * 300), out, None)
    assert out.read_text() == "earlier"
    assert {path.name for path in Path().iterdir()} == {"a.txt", out.name}


def test_chunks_keep_their_order_and_a_long_run_shows_a_bar(save, capsys, monkeypatch):
    monkeypatch.setattr(scoring, "BAR_AFTER_SECONDS", 0)
    model, lines = FakeModel(), [f"línea {number}" for number in range(600)]
    score_file(lambda: model, save("a.txt", "\n".join(lines)), None, None)
    printed = capsys.readouterr()
    assert list(map(len, model.chunks)) == [256, 256, 88]
    assert [row[0] for row in parse(printed.out)[1:]] == lines
    assert "600/600" in printed.err


def test_a_closed_pipe_ends_the_run_quietly(save, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    model = FakeModel()
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        score_file(lambda: model, save("a.txt", "hola\n" * 5000), None, None)
    assert len(model.chunks) == 1


AWKWARD = st.lists(st.sampled_from([*"añ€😀 ,;|\t\n\"'=-\x01\x0b\uffff", "texto", "_x000A_", "_x0041"])).map("".join)


@pytest.mark.parametrize("suffix", writers.WRITERS)
@settings(max_examples=25)
@given(st.lists(AWKWARD.filter(str.strip), min_size=1))
def test_round_trip(tmp_path_factory, suffix, texts):
    file, out = (tmp_path_factory.getbasetemp() / name for name in ("texts.jsonl", "scored" + suffix))
    file.write_text("".join(json.dumps({"id": "007", "text": text}) + "\n" for text in texts))
    score_file(FakeModel, str(file), out, None)
    if suffix in (".csv", ".tsv"):
        texts = ["'" + text if text[0] in "=-\t" else text for text in texts]
    assert read_comments(str(out))[1] == texts


@given(
    st.binary() | AWKWARD.map(str.encode),
    st.sampled_from([".csv", ".txt", ".jsonl"]),
    st.sampled_from([None, "a", ""]),
)
def test_any_bytes_give_comments_or_a_message(tmp_path_factory, content, suffix, column):
    path = tmp_path_factory.getbasetemp() / f"noise{suffix}"
    path.write_bytes(content)
    try:
        table, texts = read_comments(str(path), column)
        assert len(table.rows) == len(texts) > 0
    except UserError as error:
        assert path.name in str(error)
