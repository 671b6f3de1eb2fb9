"""Writing that a crash cannot leave half done."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from helpers.errors import UserError


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Turn a failure to write under `path` into a message."""
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Could not write {path} ({error.strerror or error}). Free some space or choose another place, then "
            "repeat the command. Nothing that was saved before is lost."
        ) from None


@contextmanager
def atomically(path: Path, drafts: Path | None = None) -> Iterator[Path]:
    """Yield a name at which to write a file or a folder. It becomes `path` only once it is whole and on the disk."""
    draft = (drafts or path.parent) / f".partial-{secrets.token_hex(4)}-{path.name}"
    with writing(path):
        for folder in (path.parent, draft.parent):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
                with file.open("rb+") as handle:
                    os.fsync(handle.fileno())
            draft.replace(path)
        finally:
            remove(draft)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, activity: str = "") -> Iterator[None]:
    """Keep other processes out. The system frees the lock when its holder dies, however it dies."""
    lock = FileLock(path)
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if activity:
                print(f"Waiting for another process, which is working on {activity}.", file=sys.stderr)
            lock.acquire()
    try:
        yield
    finally:
        lock.release()
