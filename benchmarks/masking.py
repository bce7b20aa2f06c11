"""What masking alters in folders of real code, and how long it takes.

    python -m benchmarks.masking FOLDER... [--peer FILE]

The peer is another version of `domain/text/secrets.py` that imports nothing of Satchel's.
"""

import argparse
import runpy
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from domain.text.secrets import is_secret_file, mask

HOSTILE = ("password: a", 'token="', "://a:b/", "mysql ", " sk-a", "-----BEGIN PRIVATE KEY-----")
MAX_FILE_BYTES = 2 << 20
MINIFIED_LINE_CHARACTERS = 300


def texts(folder: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder).as_posix()
        if file.is_file() and file.stat().st_size <= MAX_FILE_BYTES and not is_secret_file(path):
            text = file.read_text(errors="replace")
            if "\0" not in text and len(text) <= MINIFIED_LINE_CHARACTERS * (text.count("\n") + 1):
                yield path, text


def seconds(work: Callable[..., object], calls: list[tuple[str, ...]]) -> float:
    def once() -> float:
        start = time.process_time()
        for arguments in calls:
            work(*arguments)
        return time.process_time() - start

    return min(once() for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peer")
    options = parser.parse_args()
    files = [file for folder in options.folders for file in texts(folder)]

    lines: Counter[str] = Counter()
    altered = 0
    for path, text in files:
        lines[Path(path).suffix] += text.count("\n")
        for before, after in zip(text.split("\n"), mask(text, path).split("\n"), strict=True):
            if before != after:
                altered += 1
                print(f"{path}\n  - {before.strip()[:200]}\n  + {after.strip()[:200]}")
    print(f"{altered:,} of {lines.total():,} lines altered. Lines: {dict(lines.most_common(10))}")

    ours = seconds(mask, [(text, path) for path, text in files])
    print(f"{sum(len(text) for _, text in files) / ours / 1e6:.0f} million characters a second")
    if options.peer:
        theirs = seconds(runpy.run_path(options.peer)["mask"], [(text,) for _, text in files])
        print(f"{ours / theirs:.2f} of the peer's time")
    for part in HOSTILE:
        small, large = (seconds(mask, [(part * (n // len(part)),)]) for n in (200_000, 2_000_000))
        print(f"{part!r} repeated: {small:.2f} s for 0.2 MB, {large:.2f} s for 2 MB")


if __name__ == "__main__":
    main()
