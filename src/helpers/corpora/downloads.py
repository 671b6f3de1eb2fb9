"""Fetch the open corpora from their makers."""

import shutil
import sys
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath

from helpers.corpora.catalogue import CORPORA, absent_files
from helpers.corpora.inventory import read_rows
from helpers.errors import UserError

EMOEVENT = "https://raw.githubusercontent.com/fmplaza/EmoEvent/f55f01c78e77fb2c711b40f3ff6925f605bc5101/splits/es"
UNIVERSAL_JOY = "https://github.com/sotlampr/universal-joy/releases/download/dataset-models"
OFFENDES = (
    "https://raw.githubusercontent.com/fmplaza/OffendES/3a15cde85f5aeb920da36737daa79982a6e8b88d/split_MeOffendES"
)
HATECHECK = (
    "https://raw.githubusercontent.com/rewire-online/multilingual-hatecheck/a03f2caf2023a402d85064bda243e46d280408f0/"
    "MHC%20Final%20Cases/hatecheck_cases_final_spanish.csv"
)

# Each address with its SHA-256, which we know only where we have seen the makers' own copy.
SOURCES: dict[str, dict[str, str | None]] = {
    "haternet": {"https://zenodo.org/record/2592149/files/labeled_corpus_6K.txt": None},
    "emoevent": {
        f"{EMOEVENT}/train.tsv": "64c192d1691628908237aaa66386dcdc55525204513af8ecb00239ea76a1304d",
        f"{EMOEVENT}/dev.tsv": "886f10e41cad2f6a7966e06efde949820441fcbe91580f6a0dea0e0b5921791e",
        f"{EMOEVENT}/test.tsv": "663ab54edc987b865ffd98545e87d85e9b75d920f644446d2f4635ea8688badc",
    },
    "universal_joy": {f"{UNIVERSAL_JOY}/emotion-datasets.tar.gz": None},
    "offendes": {
        f"{OFFENDES}/training_set.tsv": "760334b11f932686832b505a8c485e6fb4ebec5d843bc8c36f17464c821d6fec",
        f"{OFFENDES}/dev_set.tsv": "cfbb143c712d8df276bcdb25cb2278902e97b10352bbeaf1d362cc5c1d1354fb",
    },
    "hatecheck": {HATECHECK: "20d2388f4f3bafe744010a42f1ce7ddd5b2b09efa978fb0d8a0fc810487948aa"},
}
TIMEOUT_SECONDS = 30

# OSError covers the network too, and ValueError is pooch's word for a wrong checksum.
FAILURES = (UserError, OSError, ValueError, EOFError, tarfile.TarError, zlib.error)


def download(folder: Path | str) -> None:
    """Add the open corpora's missing files to the data folder. Files already there are never touched."""
    failures = []
    for name in SOURCES:
        try:
            if absent_files(folder, name):
                _install(Path(folder), name)
        except FAILURES as error:
            corpus = CORPORA[name]
            failures.append(
                f"{corpus.title} could not be downloaded: {error}\n    Try again, or get it from {corpus.makers} "
                f"and put {', '.join(corpus.files)} in {Path(folder) / name}."
            )
    if failures:
        raise UserError("\n".join(failures))


def _install(folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # Staged inside the data folder, because a rename is atomic only within one file system.
    with tempfile.TemporaryDirectory(dir=folder, prefix=".", suffix=".partial") as staging:
        staged, home = Path(staging) / name, folder / name
        for url, checksum in SOURCES[name].items():
            _fetch(url, checksum, staged, CORPORA[name].files)
        try:
            read_rows(staging, name)
        except UserError as error:
            # Its remedy would point into the staging folder, which is about to go.
            problem = str(error).replace(f"{staged}/", "").split(". ")[0]
            raise UserError(f"what arrived is not the corpus ({problem}).") from None
        if not home.exists():
            staged.rename(home)
        for file in absent_files(folder, name):
            (staged / file).rename(home / file)


def _fetch(url: str, checksum: str | None, staged: Path, files: tuple[str, ...]) -> None:
    import pooch  # slow to import, and only a download needs it

    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
    path = Path(pooch.retrieve(url, checksum, fname=url.rpartition("/")[2], path=staged, downloader=downloader))
    if path.name.endswith(".tar.gz"):
        _extract(path, files)
        path.unlink()


def _extract(path: Path, files: tuple[str, ...]) -> None:
    """Copy out only `files`, beside the archive. No path inside the archive decides where anything is written."""
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            file = PurePosixPath(member.name).name
            if file in files and member.isfile() and (source := archive.extractfile(member)):
                with source, path.with_name(file).open("wb") as target:
                    shutil.copyfileobj(source, target)
