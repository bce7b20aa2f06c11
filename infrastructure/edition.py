"""The label of disposable caches. Any change to Satchel's files changes it."""

import os
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

LAYERS = ("domain", "projections", "application", "infrastructure", "api")
ROOT = Path(__file__).parent.parent


@cache
def edition(root: Path = ROOT) -> str:
    """As the files were when this process first asked."""
    return present_edition(root)


def present_edition(root: Path = ROOT) -> str:
    stamps = sorted(stamp for layer in LAYERS for stamp in _stamps(root / layer))
    return sha256(" ".join(stamps).encode()).hexdigest()[:12]


def _stamps(folder: Path | str) -> Iterator[str]:
    for entry in list(os.scandir(folder)):
        if not entry.is_dir():
            status = entry.stat()
            yield f"{entry.name} {status.st_size} {status.st_mtime_ns}"
        elif entry.name != "__pycache__":
            yield from _stamps(entry.path)
