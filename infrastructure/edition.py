"""The label of disposable caches. Any change to Satchel's code changes it."""

import os
from functools import cache
from hashlib import sha256
from pathlib import Path

LAYERS = ("domain", "projections", "application", "infrastructure", "api")


@cache
def edition(root: Path = Path(__file__).parent.parent) -> str:
    label = sha256()
    for layer in LAYERS:
        for folder, inner, names in os.walk(root / layer):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for name in sorted(names):
                label.update(Path(folder, name).read_bytes())
    return label.hexdigest()[:12]
