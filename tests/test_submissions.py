import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.corpora import read_detoxis
from helpers.errors import UserError
from helpers.metrics import score
from helpers.submissions import evaluate, read_submission, write_submission

LABELS = st.lists(st.integers(0, 3), min_size=1, max_size=30)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("submissions") / "run.tsv"


def test_the_written_bytes_are_the_official_format(tmp_path):
    write_submission(tmp_path / "new" / "run.tsv", [True, False, True])
    assert (tmp_path / "new" / "run.tsv").read_bytes() == b"0\t1\n1\t0\n2\t1"


def test_probabilities_are_not_written_as_labels(path):
    with pytest.raises(UserError, match="0.7"):
        write_submission(path, [0.7])


@given(
    labels=LABELS,
    form=st.sampled_from(
        [
            "{}\t{}",
            "{},{}",
            "{};{};;",
            "{}  {}",
            " {} \t {}\t",
            '"{}","{}"',
            "{}\t{}.0",
            "{:e} {:e}",
            "{};{},00",
            "{},{}\t",
        ]
    ),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n", "\n\t\n", "\n;;\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    data=st.data(),
)
def test_harmless_ways_of_saving_read_the_same(path, labels, form, newline, encoding, data):
    rows = data.draw(st.permutations(list(enumerate(labels))))
    path.write_bytes("".join(form.format(*row) + newline for row in rows).encode(encoding))
    assert read_submission(path).tolist() == labels


@given(labels=LABELS, data=st.data())
def test_any_wrong_index_is_refused(path, labels, data):
    indices = list(range(len(labels)))
    row = data.draw(st.sampled_from(indices))
    indices[row] = data.draw(st.integers(-2, 40).filter(lambda index: index != row))
    path.write_text("\n".join(f"{index}\t{label}" for index, label in zip(indices, labels, strict=True)))
    with pytest.raises(UserError, match=r"run.tsv, line \d+"):
        read_submission(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t0\n2\t0", "line 1: found index 1, but index 0 is missing"),
        ("0\t0\n\n2\t0", "line 3: found index 2, but index 1 is missing"),
        ("0\t0\n1\t0\n1\t2", "line 3: index 1 is already on line 2"),
        ("id\tlabel\n0\t0", "line 1: this looks like a header"),
        ("0_001\t0", "line 1: the index is '0_001'"),
        ("0\t0\n1\t4", "line 2: the label is '4'"),
        ("0\t0.5", "line 1: the label is '0.5'"),
        ("0\t0,5", "line 1: the label is '0,5'"),
        ("0\t-1", "line 1: the label is '-1'"),
        ("0\t0\n1\t", "line 2: expected 2 fields, found 1"),
        ("0\t1\t2", "line 1: expected 2 fields, found 3"),
        ("\n", "is empty"),
    ],
)
def test_faults_are_named_with_file_and_line(path, text, message):
    path.write_text(text)
    with pytest.raises(UserError, match=f"run.tsv.*{message}"):
        read_submission(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match="absent.tsv"):
        read_submission(tmp_path / "absent.tsv")


def test_official_gold_is_recognised_whatever_its_name(tmp_path, path):
    write_submission(tmp_path / "gold.csv", [0, 1, 2, 3])
    write_submission(path, [0, 2, 2, 0])
    assert evaluate(tmp_path / "gold.csv", path) == score([0, 1, 2, 3], [0, 2, 2, 0])


@pytest.mark.parametrize(("count", "message"), [(2, "index 2 on they are missing"), (4, "index 3 on they are not in")])
def test_a_submission_of_another_length_is_refused(tmp_path, path, count, message):
    write_submission(tmp_path / "gold.tsv", [0, 1, 2])
    write_submission(path, [0] * count)
    with pytest.raises(UserError, match=f"run.tsv has {count} .*{message}"):
        evaluate(tmp_path / "gold.tsv", path)


def test_a_labelled_corpus_serves_as_gold(sample, path):
    write_submission(path, read_detoxis(sample, "gold").toxicity_level)
    assert evaluate(sample / "detoxis" / "test_gold.csv", path)["cem"] == 1
    with pytest.raises(UserError, match="test.csv"):
        evaluate(sample / "detoxis" / "test.csv", path)


def test_scoring_official_files_imports_no_heavy_library(path):
    write_submission(path, [0, 1])
    code = f"import sys, helpers.submissions as s; s.evaluate({str(path)!r}, {str(path)!r}); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "sklearn", "scipy"} & set(imported)
