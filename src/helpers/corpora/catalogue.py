"""Each corpus's files, where they go and who hands them out."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from helpers.errors import UserError


@dataclass(frozen=True)
class Corpus:
    title: str
    makers: str  # the address of their own distribution point
    is_open: bool
    files: tuple[str, ...]  # names, or patterns where the names vary
    layout: str = ""  # the files in words, where their list is not enough
    subfolder: str = ""  # where the files lie when the makers' archive is unpacked as it is
    terms: str = "its makers' terms"


CORPORA = {
    "detoxis": Corpus(
        "DETOXIS",
        "https://detoxisiberlef.wixsite.com/website/corpus",
        is_open=False,
        files=("train.csv", "DATASET_DETOXIS.csv", "test.csv", "test_gold.csv"),
        layout="train.csv (or DATASET_DETOXIS.csv), test.csv and test_gold.csv (test.csv with its labels)",
        terms="for research only",
    ),
    "hateval": Corpus(
        "HatEval",
        "http://hatespeech.di.unito.it/hateval.html",
        is_open=False,
        files=("hateval2019_es_train.csv", "hateval2019_es_dev.csv", "hateval2019_es_test.csv"),
        terms="reported as CC BY-NC 4.0",
    ),
    "haternet": Corpus(
        "HaterNet",
        "https://zenodo.org/record/2592149",
        is_open=True,
        files=("labeled_corpus_6K.txt",),
        terms="reported as CC BY 4.0",
    ),
    "mex_a3t": Corpus(
        "MEX-A3T",
        "https://sites.google.com/view/mex-a3t",
        is_open=False,
        files=("*.txt",),
        layout="each split as a pair like mex_train.txt and mex_train_labels.txt",
    ),
    "intertass": Corpus(
        "InterTASS",
        "http://tass.sepln.org/tass_data/download.php",
        is_open=False,
        files=("*.xml",),
        layout="the 2019 XML files, like TASS2019_country_ES_train.xml,",
    ),
    "emoevent": Corpus(
        "EmoEvent",
        "https://github.com/fmplaza/EmoEvent",
        is_open=True,
        files=("train.tsv", "dev.tsv", "test.tsv"),
        layout="train.tsv, dev.tsv and test.tsv from splits/es",
        subfolder="splits/es",
    ),
    "universal_joy": Corpus(
        "Universal Joy",
        "https://github.com/sotlampr/universal-joy",
        is_open=True,
        files=("large.csv", "small.csv", "val.csv", "test.csv"),
        layout="large.csv, small.csv, val.csv and test.csv from emotion-datasets.tar.gz",
        subfolder="datasets",
        terms="CC BY 4.0",
    ),
    # The paper does not use these two. Notebook 11 tries the first, and notebook 12 probes with the second.
    "offendes": Corpus(
        "OffendES",
        "https://github.com/fmplaza/OffendES",
        is_open=True,
        files=("training_set.tsv", "dev_set.tsv"),
        layout="training_set.tsv and dev_set.tsv from split_MeOffendES",
        subfolder="split_MeOffendES",
    ),
    "hatecheck": Corpus(
        "Multilingual HateCheck",
        "https://github.com/rewire-online/multilingual-hatecheck",
        is_open=True,
        files=("hatecheck_cases_final_spanish.csv",),
        subfolder="MHC Final Cases",
        terms="CC BY 4.0",
    ),
}


def look_up(name: str) -> Corpus:
    if name not in CORPORA:
        raise UserError(f"There is no corpus named {name!r}. Choose from {', '.join(CORPORA)}.")
    return CORPORA[name]


def find(folder: Path | str, name: str, *patterns: str) -> list[Path]:
    """A corpus's files in a fixed order: by pattern, then by name."""
    home = Path(folder) / name
    found: dict[str, Path] = {}
    for pattern in patterns:
        for place in (home, home / look_up(name).subfolder):
            for path in sorted(place.glob(pattern), key=lambda path: path.name):
                if not path.name.startswith("."):  # macOS leaves a binary ._twin beside each file
                    found.setdefault(path.name, path)
    return list(found.values())


def absent_files(folder: Path | str, name: str) -> list[str]:
    return [file for file in look_up(name).files if not find(folder, name, file)]


def has_corpus(folder: Path | str, name: str) -> bool:
    """Whether any of its files is there. An incomplete corpus counts, so that reading it reports what it lacks."""
    return bool(find(folder, name, *look_up(name).files))


def remedy(folder: Path | str, name: str) -> str:
    """How to get a corpus, and where to put it."""
    corpus = look_up(name)
    put = f"put {corpus.layout or ', '.join(corpus.files)} in {Path(folder) / name}"
    if corpus.is_open:
        command = f"detoxis data --download --data {shlex.quote(str(folder))}"
        return f"Run `{command}`, or get it from {corpus.makers} and {put}."
    return f"Ask its makers at {corpus.makers}, then {put}."


def missing(folder: Path | str, name: str, what: str = "") -> UserError:
    title = look_up(name).title
    problem = f"{title} lacks {what}" if what else f"{title} is missing"
    return UserError(f"{problem}. {remedy(folder, name)}")
