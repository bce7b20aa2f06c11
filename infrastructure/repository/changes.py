"""Comparing a checkout with an earlier commit, without running `git diff`."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from application.maps.source_tree import SourceTree
from domain.maps.version import Reason
from domain.text.differences import Difference, difference
from domain.text.paths import name_of
from domain.text.secrets import is_secret_file


def differences(base: SourceTree, now: SourceTree) -> dict[str, Difference]:
    """Each text file that differs, by its path. One that was deleted has no lines."""
    entries = now.entries()
    old = {one.path: str(one.stamp) for one in base.entries() if not one.reason}
    gone = {path: old[path] for path in sorted(old.keys() - {one.path for one in entries})}
    paths = sorted(one.path for one in entries if not (one.reason or is_secret_file(one.path)))
    moved_from = {name_of(path): path for path in gone} | {id: path for path, id in gone.items()}
    earlier: dict[str, str | None] = {}
    for path, id in object_ids(now, paths, len(base.commit or "")):
        if path not in old:
            earlier[path] = moved_from.get(id) or moved_from.get(name_of(path))
        elif old[path] != id:
            earlier[path] = path
    found = dict(_compared(base, now, earlier))
    return found | dict.fromkeys(sorted(gone.keys() - earlier.values()), Difference((), ()))


def object_ids(now: SourceTree, paths: Sequence[str], digits: int) -> Iterator[tuple[str, str]]:
    """The id that git would give each file's bytes."""
    algorithm = "sha1" if digits == 40 else "sha256"
    for path, data in zip(paths, now.contents(paths), strict=True):
        if not isinstance(data, Reason):
            blob = b"blob %d\0%b" % (len(data), data)
            yield path, hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()


def _compared(
    base: SourceTree, now: SourceTree, earlier: Mapping[str, str | None]
) -> Iterator[tuple[str, Difference]]:
    """Texts are compared, since bytes may differ only in their line endings."""
    old_texts = base.read([path for path in earlier.values() if path])
    for path, text in now.read(list(earlier)):
        old = next(old_texts)[1] if earlier[path] else ""
        if isinstance(text, Reason):
            continue
        found = difference("" if isinstance(old, Reason) else old, text)
        if any(found):
            yield path, found
        elif earlier[path] not in (None, path):  # it was only moved, and its first part says where
            yield path, Difference((), (1,))
