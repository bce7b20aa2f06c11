"""Finding documents on disk, and the corpus that they lie in. No link in a folder is followed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from domain.errors import Invalid
from domain.limits import Limits
from domain.system_map import Reason
from domain.wiki.page import CORPUS_FOLDERS
from infrastructure.decoding import decode
from infrastructure.repository.checkout import SATCHEL_IGNORE
from infrastructure.repository.ignore import IgnoreRules
from infrastructure.repository.working_tree import NEVER_SOURCE

_HIDDEN = (".", "~$")
"""The second starts the lock file of a document that is open in Word."""
_SIGNS = ("patterns", "anti-patterns", "projects", "domains", "evidence")


class Found(NamedTuple):
    path: str
    """From the folder that was searched."""
    passed_over: Reason | None = None


def walk(root: Path) -> Iterator[Found]:
    """Every file that is not hidden. A corpus is read whole, whatever git leaves out of it."""

    def rules_at(path: str) -> str | None:
        with suppress(OSError):
            if (root / path).is_file():
                return decode((root / path).read_bytes())
        return None

    by_git = [] if is_corpus(corpus_in(root), signs=2) else [".gitignore"]
    rule_files = [*by_git, SATCHEL_IGNORE]
    rules, has_rules, folders = IgnoreRules(rule_files, rules_at), False, [""]
    while folders:
        folder = folders.pop()
        try:
            children = sorted(os.scandir(root / folder), key=lambda child: child.name)
        except OSError:
            yield Found(folder, Reason.UNREADABLE)
            continue
        has_rules |= any(child.name in rule_files for child in children)
        for child in (child for child in children if not child.name.startswith(_HIDDEN)):
            path, is_folder = folder + child.name, child.is_dir(follow_symlinks=False)
            if child.name in NEVER_SOURCE or (
                has_rules and rules.ignores(path, is_folder=is_folder)
            ):
                yield Found(path, Reason.IGNORED)
            elif is_folder:
                folders.append(f"{path}/")
            elif child.is_symlink():
                yield Found(path, Reason.LINK)
            else:
                yield Found(path, None if child.is_file() else Reason.UNREADABLE)


def read_bytes(path: Path | str, limits: Limits) -> bytes:
    try:
        with open(path, "rb") as file:
            limits.check("document_bytes", "it", os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise Invalid(f"it cannot be read: {error.strerror}") from error


def is_corpus(folder: Path, signs: int = 1) -> bool:
    """Whether it has that many of the folders by which a corpus is known."""
    return sum(os.access(folder / name, os.F_OK) for name in _SIGNS) >= signs


def corpus_in(folder: Path) -> Path:
    """A fabric keeps its corpus in `corpus/`, and an older one is its corpus."""
    return folder / "corpus" if is_corpus(folder / "corpus") else folder


def corpus_around(folder: Path, named: Path) -> Path | None:
    """The outermost corpus that a folder lies in.

    A home folder can have `projects/` too, so one that was not named must show two signs.
    """
    for top in reversed((folder, *folder.parents)):
        is_inside = top == folder or folder.relative_to(top).parts[0] in CORPUS_FOLDERS
        if is_corpus(top) if top == corpus_in(named) else is_inside and is_corpus(top, signs=2):
            return top
    return None
