import pandas as pd
import pytest

from helpers.corpora import read_auxiliary
from helpers.corpora.probes import read_hatecheck, read_mentions
from helpers.errors import UserError

CASES = "hatecheck/hatecheck_cases_final_spanish.csv"


@pytest.mark.parametrize(("separator", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
@pytest.mark.parametrize("file", [CASES, "offendes/training_set.tsv"])
def test_a_file_saved_again_by_excel_reads_the_same(sample, data, file, separator, encoding):
    table = pd.read_csv(data / file, sep="," if file == CASES else "\t", dtype=str)
    table.to_csv(data / file, sep=separator, encoding=encoding, index=False, lineterminator="\r\n")
    read = read_hatecheck if file == CASES else lambda folder: read_auxiliary(folder, "offendes")
    pd.testing.assert_frame_equal(read(data), read(sample))


@pytest.mark.parametrize(("column", "value"), [("label_gold", "maybe"), ("test_case", "")])
def test_a_bad_case_is_refused_with_its_line(data, column, value):
    table = pd.read_csv(data / CASES, dtype=str)
    table.loc[3, column] = value
    table.to_csv(data / CASES, index=False)
    with pytest.raises(UserError, match="line 5"):
        read_hatecheck(data)


def test_every_group_is_named_in_the_same_frames():
    sentences = read_mentions()
    frames = sentences.apply(lambda row: row["comment"].replace(row["group"], "{}"), axis=1)
    assert set(frames.value_counts()) == {sentences["group"].nunique()} and sentences["comment_id"].is_unique


def test_the_real_files_have_their_published_sizes(corpora):
    cases = read_hatecheck(corpora)
    assert len(cases) == 3745 and (cases["functionality"].str.endswith("_h") == cases["hateful"]).all()
    assert len(read_auxiliary(corpora, "offendes")) == 16_710 + 100
