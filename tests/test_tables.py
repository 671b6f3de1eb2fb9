import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.errors import UserError
from helpers.tables import read_table, read_text

ROWS = [
    ["007", "Qué buen reportaje, enhorabuena."],
    ["008", "No sabes leer; así nos va."],
    ["009", 'Contestó "mañana"\ny colgó.'],
    ["010", "NA"],
    ["011", ""],
    ["012", "=2+2 son 4 €, ¿no?"],
    ["013", "2021"],
]


def as_csv(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.fixture
def save(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "comments.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_every_way_of_saving_gives_the_same_rows(save, encoding, separator, quoting):
    path = save(as_csv([["id", "comment"], *ROWS], delimiter=separator, quoting=quoting), encoding)
    table = read_table(path, ["id", "comment"])
    assert table.to_numpy().tolist() == ROWS
    assert list(table.index) == [2, 3, 4, 6, 7, 8, 9]


@pytest.mark.parametrize("text", ["€", "2500€ al mes!!", "😀😀", "ÑOÑO", "sí"])
def test_short_utf8_is_never_taken_for_windows_1252(save, text):
    assert read_text(save(text)) == text


def test_line_endings_are_unified(save):
    assert read_text(save("a\r\nb\rc\n")) == "a\nb\nc\n"


@pytest.mark.parametrize("above", ["Informe de abril;\r\n;\r\n", "Informe, abril\r\n\r\n", "sep=;\r\n", "\r\n"])
def test_titles_and_empty_rows_are_passed_over(save, above):
    path = save(above + as_csv([["ID", " Comment "], *ROWS, ["", ""]], delimiter=";"), "cp1252")
    for table in read_table(path, ["id", "comment"]), read_table(path, hints=["id", "text", "comment"]):
        assert list(table.columns) == ["id", "comment"]
        assert table.to_numpy().tolist() == ROWS


@pytest.mark.parametrize("above", ["Informe de abril;\n;\n", "Informe de abril\n\n", "# informe\n# abril\n"])
def test_a_title_is_recognised_with_no_name_to_look_for(save, above):
    table = read_table(save(above + "ID; Opinión \n1;bien\n"))
    assert table.to_dict("index") == {4: {"ID": "1", "Opinión": "bien"}}


def test_one_column_is_not_split_at_its_punctuation(save):
    table = read_table(save('opinión\nBueno, vale; sí\n"dos\nlíneas"\n'))
    assert table.to_dict("list") == {"opinión": ["Bueno, vale; sí", "dos\nlíneas"]}


def test_padding_goes_but_an_unnamed_column_with_data_stays(save):
    table = read_table(save(",,comment,,\n,0,hola,,\n,1,adiós\n"), ["comment"])
    assert table.to_dict("list") == {"column 2": ["0", "1"], "comment": ["hola", "adiós"]}


def test_a_very_long_cell(save):
    assert len(read_table(save("id,comment\n1," + "a" * 200_000)).at[2, "comment"]) == 200_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", " is empty"),
        ("\ufeff \n", " is empty"),
        ("id,comment\n", " has no rows"),
        ("id,text\n1,secreto\n", ", line 1: the header has no column comment"),
        ("1,secreto\n2,secreto\n", ", line 1: the header has no column id, comment"),
        ("id,comment,Comment\n1,a,b\n", ", line 1: columns 2 and 3 have the same name"),
        ('id,comment\n1,"a\nb"\n2,secreto,más\n', ", line 4: the row has 3 cells"),
        ("id,comment\n1,a\nsecreto", ", line 3: the row has 1 cells"),
        ('id,comment\n1,a\n2,"secreto\nsin cerr', ", line 3: the row cannot be split"),
        (b"id,comment\n1,secreto\0\n", ", line 2: a NUL byte"),
        (b"PK\x03\x04\x81\x8d\x90", " is not text"),
    ],
)
def test_bad_files_are_named_and_never_quoted(save, content, message):
    with pytest.raises(UserError, match=re.escape(f"comments.csv{message}")) as error:
        read_table(save(content), ["id", "comment"])
    assert "secreto" not in str(error.value)


def test_a_folder_or_nothing_in_place_of_a_file(tmp_path):
    with pytest.raises(UserError, match="is a folder"):
        read_text(tmp_path)
    with pytest.raises(UserError, match="absent.csv cannot be opened"):
        read_text(tmp_path / "absent.csv")


SPANISH = st.text("añéÑ¿€“ ,;|\t\n\"'0")
ANY_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\r"))


@given(
    st.tuples(st.lists(SPANISH, min_size=1), st.sampled_from(["utf-8", "cp1252"]))
    | st.tuples(st.lists(ANY_TEXT, min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])),
    st.sampled_from(",;\t"),
)
def test_round_trip(tmp_path_factory, texts_and_encoding, separator):
    texts, encoding = texts_and_encoding
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    rows = [["nº", "comment"], *([str(number), text] for number, text in enumerate(texts))]
    path.write_bytes(as_csv(rows, delimiter=separator).encode(encoding))
    assert list(read_table(path, ["comment"])["comment"]) == texts


@given(st.binary() | st.text('ab,;\t"\n ').map(str.encode))
def test_any_bytes_give_a_table_or_a_message(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_bytes(content)
    try:
        assert len(read_table(path))
    except UserError as error:
        assert "noise.csv" in str(error)
