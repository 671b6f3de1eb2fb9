import re
import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.corpora import describe, has_corpus, has_detoxis, read_auxiliary, read_detoxis, read_detoxis_file, remedy
from helpers.errors import UserError
from helpers.runs import AUXILIARY, DETOXIS

LABELS = [task.name for task in DETOXIS]
COMMENTS = pd.DataFrame(
    {
        "thread_id": ["0_000", "0_000", "12_004"],
        "comment_id": ["0_001", "0_002", "12_007"],
        "reply_to": ["0_001", "0_001", "12_007"],
        "comment": ['Añado: "sí"; ¿y qué?\nNada, gracias.', "NA", "007"],
    }
)
LABELLED = COMMENTS.assign(**dict.fromkeys(LABELS, 0)).assign(toxicity=[0, 1, 1], toxicity_level=[0, 3, 0])


def tass(*tweets):
    tweet = "<tweet><content>{}</content><sentiment><polarity><value>{}</value></polarity></sentiment></tweet>\n"
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tweets>\n' + "".join(tweet.format(*t) for t in tweets) + "</tweets>"
    )


def emoevent(*tweets):
    return "id\tevent\ttweet\toffensive\temotion\n" + "".join(f"1\tLiga\t{t}\tNO\t{e}\n" for t, e in tweets)


FILES = {
    "hateval/hateval2019_es_train.csv": 'id,text,HS,TR,AG\n1,"uno, sí",1,0,0\n',
    "hateval/hateval2019_es_dev.csv": "id,text,HS,TR,AG\n2,dos,0,0,0\n",
    "hateval/hateval2019_es_test.csv": "id,text,HS,TR,AG\n3,tres,0,0,0\n",
    "haternet/labeled_corpus_6K.txt": 'id=1;||;"uno;||;sí;||;1\nid=2;||;dos -,- ;||;0\n',
    "mex_a3t/mex_train.txt": "uno\u2028sí\ndos\n",
    "mex_a3t/mex_train_labels.txt": "1\n0\n\n",
    "mex_a3t/mex_val.txt": "tres",
    "mex_a3t/mex_val_labels.txt": "0",
    "intertass/TASS2019_country_ES_train.xml": tass(("uno &amp; dos", "NONE"), ("tres", "P")),
    "intertass/TASS2019_country_ES_test.xml": tass(("cuatro", "")),
    "emoevent/train.tsv": emoevent(('"""uno"" sí"', "others")),
    "emoevent/dev.tsv": emoevent(("dos", "other")),
    "emoevent/test.tsv": emoevent(('tres "y" más', "fear")),
    "universal_joy/datasets/large.csv": "text,emotion,language\nuno,joy,es\none,joy,en\ndos,fear,es\n",
    "universal_joy/datasets/small.csv": "text,emotion,language\nuno,joy,es\ntres,anger,es\n",
    "universal_joy/datasets/val.csv": "text,emotion,language\ncuatro,sadness,es\n",
    "universal_joy/datasets/test.csv": "text,emotion,language\ncinco,anticipation,es\n",
    "detoxis/train.csv": LABELLED.to_csv(index=False),
    "detoxis/test.csv": COMMENTS.to_csv(index=False),
    "detoxis/test_gold.csv": LABELLED[::-1].to_csv(index=False),
}


@pytest.fixture
def data(tmp_path):
    for name, content in FILES.items():
        write(tmp_path / name, content)
    return tmp_path


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())


def labelled_texts(folder, name):
    rows = read_auxiliary(folder, name)
    return [(text, AUXILIARY[name].labels[label]) for text, label in rows.itertuples(index=False)]


def notes(folder, name):
    return "\n".join(read_auxiliary(folder, name).attrs["notes"])


def test_detoxis_columns(data):
    train = read_detoxis(data, "train")
    assert list(train.columns) == ["comment_id", "thread_id", "reply_to", "article", "comment", *LABELS]
    assert isinstance(train.index, pd.RangeIndex)
    assert list(train["article"]) == ["0", "0", "12"]
    assert list(train["comment"]) == list(COMMENTS["comment"])
    assert train[LABELS].equals(LABELLED[LABELS])  # the last row contradicts itself, and stays so
    assert read_detoxis(data, "test").equals(train.drop(columns=LABELS))


def test_gold_follows_the_order_of_the_test_file(data):
    assert read_detoxis(data, "gold").equals(read_detoxis(data, "train"))


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-8-sig", ","), ("utf-16", "\t")])
def test_detoxis_saved_again_by_a_spreadsheet(data, encoding, separator):
    path = data / "resaved.csv"
    LABELLED.to_csv(path, index=False, encoding=encoding, sep=separator, lineterminator="\r\n")
    assert read_detoxis_file(path, labelled=True).equals(read_detoxis(data, "train"))


def test_an_empty_feature_is_minus_one(data):
    LABELLED.assign(sarcasm=[1, None, 0]).to_csv(data / "detoxis/train.csv")  # pandas writes 1.0 and 0.0
    assert list(read_detoxis(data, "train")["sarcasm"]) == [1, -1, 0]


@pytest.mark.parametrize(
    ("files", "parts"),
    [
        ({}, []),
        ({"DATASET_DETOXIS.csv": LABELLED}, ["train"]),
        ({"test.csv": COMMENTS}, ["test"]),
        ({"test.csv": COMMENTS.assign(toxicity="")}, ["test"]),
        ({"test.csv": LABELLED}, ["test", "gold"]),
        ({"test_gold.csv": LABELLED}, ["test", "gold"]),
    ],
)
def test_which_files_serve_as_which_part(tmp_path, files, parts):
    for name, table in files.items():
        write(tmp_path / "detoxis" / name, table.to_csv(index=False))
    for part in ("train", "test", "gold"):
        assert has_detoxis(tmp_path, part) == (part in parts)
        if part in parts:
            assert ("toxicity" in read_detoxis(tmp_path, part)) == (part != "test")
        else:
            with pytest.raises(UserError, match="Ask its makers"):
                read_detoxis(tmp_path, part)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"toxicity": [0, "", 1]}, ", line 4: toxicity is empty"),
        ({"toxicity_level": [0, 1, 4]}, ", line 5: toxicity_level is empty or not one of 0, 1, 2, 3"),
        ({"insult": ["secreto", 0, 0]}, ", line 2: insult"),
        ({"comment_id": ["0_001", "0_002", "0_001"]}, ", line 5: comment_id repeats that of line 2"),
        ({"comment_id": ["0_001", "secreto", "0_003"]}, ", line 4: comment_id is not of the form"),
        ({"thread_id": ""}, ", line 2: thread_id is empty"),
        ({"comment": ""}, " has no text"),
    ],
)
def test_bad_detoxis_rows(data, change, message):
    write(data / "detoxis/train.csv", LABELLED.assign(**change).to_csv(index=False))
    with pytest.raises(UserError, match=re.escape(f"train.csv{message}")) as error:
        read_detoxis(data, "train")
    assert "secreto" not in str(error.value)


@pytest.mark.parametrize(("shorter", "longer"), [("test.csv", "test_gold.csv"), ("test_gold.csv", "test.csv")])
def test_gold_and_test_must_hold_the_same_comments(data, shorter, longer):
    write(data / "detoxis" / shorter, LABELLED[:2].to_csv(index=False))
    with pytest.raises(UserError, match=rf"{longer}, line \d: this comment_id is not in .*{shorter}"):
        read_detoxis(data, "gold")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hateval", [("uno, sí", "1"), ("dos", "0"), ("tres", "0")]),
        ("haternet", [('"uno;||;sí', "1"), ("dos -,-", "0")]),
        ("mex_a3t", [("uno\u2028sí", "1"), ("dos", "0"), ("tres", "0")]),
        ("intertass", [("uno & dos", "NONE"), ("tres", "P")]),
        ("emoevent", [('"uno" sí', "others"), ("dos", "others"), ('tres "y" más', "fear")]),
        (
            "universal_joy",
            [("uno", "joy"), ("dos", "fear"), ("tres", "anger"), ("cuatro", "sadness"), ("cinco", "anticipation")],
        ),
    ],
)
def test_official_formats(data, name, expected):
    assert labelled_texts(data, name) == expected


@pytest.mark.parametrize(
    "written",
    [['"Ya veremos"', 'dijo "no"; y se fue', "fin"], ['"""Ya veremos"""', '"dijo ""no""; y se fue"', "fin"]],
)
def test_haternet_keeps_its_own_quotes_and_loses_a_spreadsheets(data, written):
    write(data / "haternet/labeled_corpus_6K.txt", "".join(f"id=1;||;{text};||;1\n" for text in written))
    assert [text for text, _ in labelled_texts(data, "haternet")] == ['"Ya veremos"', 'dijo "no"; y se fue', "fin"]


def test_haternet_copy_with_a_header(data):
    write(data / "haternet/labeled_corpus_6K.txt", "id -,- text -,- label -,-\nid=1 -,- uno -,- 1\n")
    assert labelled_texts(data, "haternet") == [("uno", "1")]


@given(st.lists(st.tuples(st.text('añ€"; |,-\t').map("¡{}!".format), st.sampled_from("01")), min_size=1))
def test_haternet_round_trip(tmp_path_factory, rows):
    folder = tmp_path_factory.getbasetemp() / "round_trip"
    write(folder / "haternet/labeled_corpus_6K.txt", "".join(f"id=1;||;{text};||;{label}\n" for text, label in rows))
    assert labelled_texts(folder, "haternet") == rows


def test_merged_emoevent_rows_get_their_own_labels_back(data):
    merged = emoevent(("a NO 00000000-0000-0000-0000-000000000000 Liga b", "joy"), ("c", "fear"))
    write(data / "emoevent/test.tsv", merged + "\t\t\t\tanger\n")
    assert labelled_texts(data, "emoevent")[-3:] == [("a", "joy"), ("b", "fear"), ("c", "anger")]
    assert "test.tsv: 1 tweets recovered" in notes(data, "emoevent")

    write(data / "emoevent/test.tsv", merged)
    with pytest.raises(UserError, match="test.tsv, line 2: one tweet holds several rows"):
        read_auxiliary(data, "emoevent")


def test_what_is_passed_over_is_noted(data):
    write(data / "hateval/hateval2019_es_dev.csv", "text,HS\ndos,0\n ,1\n")
    write(data / "mex_a3t/README.txt", "Léeme")
    write(data / "intertass/._twin.xml", "\0")
    shutil.copy(data / "intertass/TASS2019_country_ES_train.xml", data / "intertass/copy.xml")
    for path in data.glob("mex_a3t/mex_val*"):
        path.unlink()

    assert notes(data, "haternet") == ""
    assert notes(data, "hateval") == "rows with no text passed over: 1"
    assert re.fullmatch("README.txt passed over.*\nno file for these splits: val", notes(data, "mex_a3t"))
    assert re.search("ES_test.xml passed over.*\ncopy.xml passed over.*\n.*CR_dev, ES_dev", notes(data, "intertass"))
    assert re.search("other languages passed over: 1\n.*already in large.csv: 1", notes(data, "universal_joy"))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("hateval/hateval2019_es_dev.csv", None, "HatEval lacks hateval2019_es_dev.csv"),
        ("hateval/hateval2019_es_dev.csv", "id,text\n1,secreto\n", "dev.csv, line 1: the header has no column HS"),
        ("haternet/labeled_corpus_6K.txt", "id=1;||;a;||;0\nid=2;||;secreto", "6K.txt, line 2: expected id="),
        ("haternet/labeled_corpus_6K.txt", "id=1;||;a;||;secreto", "6K.txt, line 1: the label is empty or not"),
        ("haternet/labeled_corpus_6K.txt", "id -,- text -,- label", "6K.txt holds no Spanish text"),
        ("mex_a3t/mex_train_labels.txt", "1\n", "mex_train.txt ends on line 2 and"),
        ("mex_a3t/mex_train_labels.txt", "1\n2\n", "labels.txt, line 2: the label"),
        ("mex_a3t/mex_train_labels.txt", None, "mex_train_labels.txt cannot be opened"),
        ("mex_a3t/mex_train.txt", None, "mex_train.txt cannot be opened"),
        ("intertass/dev.xml", tass(("secreto", "P"))[:-5], "dev.xml, line 4: broken XML"),
        ("intertass/dev.xml", tass(("secreto", "")), "dev.xml, line 3: polarity is empty"),
        ("intertass/test.xml", tass(("a", "P"), ("secreto", "")), "test.xml, line 4: polarity is empty"),
        ("intertass/dev.xml", "<html/>", "dev.xml has no <tweet>"),
        ("intertass/dev.xml", "<tweets>\n<tweet/></tweets>", "dev.xml, line 2: the tweet has no <content>"),
        ("intertass/TASS2019_country_ES_train.xml", None, "InterTASS lacks a file with labels"),
        ("emoevent/dev.tsv", emoevent(("a", "secreto")), "dev.tsv, line 2: emotion is empty or not one of anger"),
        ("emoevent/dev.tsv", "", "dev.tsv is empty"),
        ("emoevent/test.tsv", None, "EmoEvent lacks test.tsv"),
        ("universal_joy/datasets/val.csv", "text,emotion,language\none,joy,en\n", "val.csv holds no Spanish text"),
        ("universal_joy/datasets/val.csv", "text,emotion,language\nuno,joy,\n", "val.csv, line 2: language"),
        ("universal_joy/datasets/large.csv", None, "Universal Joy lacks large.csv"),
    ],
)
def test_bad_auxiliary_files(data, file, content, message):
    if content is None:
        (data / file).unlink()
    else:
        write(data / file, content)
    with pytest.raises(UserError, match=re.escape(message)) as error:
        read_auxiliary(data, file.partition("/")[0])
    assert "secreto" not in str(error.value)


@pytest.mark.parametrize("name", AUXILIARY)
def test_a_missing_corpus_comes_with_its_remedy(tmp_path, name):
    (tmp_path / name).mkdir()
    assert not has_corpus(tmp_path, name)
    with pytest.raises(UserError, match=re.escape(remedy(tmp_path, name))):
        read_auxiliary(tmp_path, name)
    assert str(tmp_path / name) in remedy(tmp_path, name)
    assert ("--download" in remedy(tmp_path, name)) == (name in ("haternet", "emoevent", "universal_joy", "offendes"))


def test_describe(data):
    shutil.rmtree(data / "haternet")
    (data / "detoxis/test_gold.csv").unlink()
    (data / "emoevent/dev.tsv").unlink()
    (data / "emoevent/dev.tsv").mkdir()
    report = describe(data)
    assert "DETOXIS (detoxis): present, 3 training comments, 3 test comments without labels" in report
    assert "HatEval (hateval): present, 3 rows" in report
    assert f"HaterNet (haternet): missing\n    {remedy(data, 'haternet')}" in report
    assert re.search(r"EmoEvent \(emoevent\): broken\n.*dev.tsv is a folder", report)
    assert "ES_test.xml passed over" in report


def test_the_sample_reads_whole(sample):
    assert set(read_detoxis(sample, "train")["article"]).isdisjoint(read_detoxis(sample, "gold")["article"])
    for name, task in AUXILIARY.items():
        assert set(read_auxiliary(sample, name)["label"]) == set(range(len(task.labels)))


def test_real_detoxis(corpora):
    train, gold = read_detoxis(corpora, "train"), read_detoxis(corpora, "gold")
    assert list(train["toxicity_level"].value_counts().sort_index()) == [2317, 808, 269, 69]
    assert (train["toxicity"] != (train["toxicity_level"] > 0)).sum() == 3
    assert (len(gold), gold["toxicity"].sum()) == (891, 239)
    assert (train["article"].nunique(), gold["article"].nunique()) == (18, 3)
    assert gold.drop(columns=LABELS).equals(read_detoxis(corpora, "test"))


@pytest.mark.parametrize(
    ("name", "rows"),
    [("hateval", 6600), ("haternet", 5999), ("mex_a3t", 6160), ("intertass", 7265), ("emoevent", 8223)],
)
def test_real_row_counts(corpora, name, rows):
    assert len(read_auxiliary(corpora, name)) == rows


def test_real_emoevent_labels_belong_to_their_tweets(corpora):
    # Over half the tweets on the Notre-Dame fire are sad in the training split; with shifted labels, one in ten.
    test = read_auxiliary(corpora, "emoevent").tail(1500)
    fire = test[test["text"].str.contains("notredame", case=False)]
    assert (fire["label"] == AUXILIARY["emoevent"].labels.index("sadness")).mean() > 0.45
