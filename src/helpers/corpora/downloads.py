"""Fetch the open corpora from their makers."""

import shutil
import sys
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath

from helpers.corpora.auxiliary import read_auxiliary
from helpers.corpora.catalogue import CORPORA, absent_files
from helpers.errors import UserError

EMOEVENT = "https://raw.githubusercontent.com/fmplaza/EmoEvent/f55f01c78e77fb2c711b40f3ff6925f605bc5101/splits/es"
UNIVERSAL_JOY = "https://github.com/sotlampr/universal-joy/releases/download/dataset-models"

# Each address with its SHA-256, which we know only where we have seen the makers' own copy.
SOURCES: dict[str, dict[str, str | None]] = {
    "haternet": {"https://zenodo.org/record/2592149/files/labeled_corpus_6K.txt": None},
    "emoevent": {
        f"{EMOEVENT}/train.tsv": "64c192d1691628908237aaa66386dcdc55525204513af8ecb00239ea76a1304d",
        f"{EMOEVENT}/dev.tsv": "886f10e41cad2f6a7966e06efde949820441fcbe91580f6a0dea0e0b5921791e",
        f"{EMOEVENT}/test.tsv": "663ab54edc987b865ffd98545e87d85e9b75d920f644446d2f4635ea8688badc",
    },
    "universal_joy": {f"{UNIVERSAL_JOY}/emotion-datasets.tar.gz": None},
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
            read_auxiliary(staging, name)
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
