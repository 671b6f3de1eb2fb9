"""Where the project's own files are, in a checkout and in an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
IN_CHECKOUT = not (PACKAGE / "bundled").exists()
ROOT = PACKAGE.parent.parent if IN_CHECKOUT else PACKAGE / "bundled"

NOTEBOOKS = ROOT / "notebooks"
SAMPLE = ROOT / "data" / "sample"
MENTIONS = ROOT / "data" / "mentions.toml"
PUBLISHED = ROOT / "results"


def default_data() -> Path:
    return _home() / "data" / "raw"


def default_out(profile: str) -> Path:
    return _home() / "out" / profile


def _home() -> Path:
    return ROOT if IN_CHECKOUT else Path.cwd()


def shown(path: Path) -> str:
    """A path as short as it can be written, so that notebook outputs do not name the machine's folders."""
    return path.relative_to(_home()).as_posix() if path.is_relative_to(_home()) else str(path)
