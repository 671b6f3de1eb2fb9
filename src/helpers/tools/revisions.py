"""Which version of an encoder this machine holds. It asks no server, and imports no torch."""

import hashlib
from pathlib import Path

from huggingface_hub import try_to_load_from_cache


def revision_of(encoder: str) -> str | None:
    """The hub's commit for a name, a hash of the files for a folder, or None if the encoder is not on this machine."""
    if Path(encoder).is_dir():
        digest = hashlib.sha256()
        for path in sorted(Path(encoder).iterdir()):
            if path.suffix in {".json", ".safetensors", ".bin", ".txt", ".model"}:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]
    try:
        cached = try_to_load_from_cache(encoder, "config.json")
    except ValueError:  # not a name that the hub could have
        return None
    return Path(cached).parent.name if isinstance(cached, str) else None
