"""Finding documents on disk, and the corpus that they lie in. No link in a folder is followed."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from domain.knowledge.page import CORPUS_FOLDERS
from domain.limits import Limits
from domain.maps.version import Reason
from infrastructure.decoding import decode
from infrastructure.documents.formats import OutOfReach
from infrastructure.repository.checkout import SATCHEL_IGNORE
from infrastructure.repository.ignore import IgnoreRules
from infrastructure.repository.working_tree import NEVER_SOURCE

_HIDDEN = (".", "~$")
"""The second starts the lock file of a document that is open in Word."""
_SIGNS = ("patterns", "anti-patterns", "projects", "domains", "evidence")


class Found(NamedTuple):
    path: str
    """From the folder that was searched. That of an unreadable folder ends in a slash."""
    passed_over: Reason | None = None


def walk(root: Path) -> Iterator[Found]:
    """Every file that is not hidden. A corpus is read whole, whatever git leaves out of it.

    A folder is unreadable too if its ignore rules are, since they may name any of its files.
    """
    by_git = [] if is_corpus(corpus_in(root), signs=2) else [".gitignore"]
    rule_files = [*by_git, SATCHEL_IGNORE]
    rule_texts: dict[str, str | None] = {}
    rules, folders = IgnoreRules(rule_files, rule_texts.get), [""]
    while folders:
        folder = folders.pop()
        try:
            children = sorted(os.scandir(root / folder), key=lambda child: child.name)
            for child in children:
                if child.name in rule_files and child.is_file():
                    rule_texts[folder + child.name] = decode(Path(child).read_bytes())
            visible = [child for child in children if not child.name.startswith(_HIDDEN)]
            kinds = [(one, one.is_dir(follow_symlinks=False), one.is_symlink()) for one in visible]
        except OSError:
            yield Found(folder, Reason.UNREADABLE)
            continue
        for child, is_folder, is_link in kinds:
            path = folder + child.name
            if child.name in NEVER_SOURCE or (
                rule_texts and rules.ignores(path, is_folder=is_folder)
            ):
                yield Found(path, Reason.IGNORED)
            elif is_folder:
                folders.append(f"{path}/")
            elif is_link:
                yield Found(path, Reason.LINK)
            else:
                yield Found(path, None if child.is_file() else Reason.UNREADABLE)


def read_bytes(path: Path | str, limits: Limits) -> bytes:
    try:
        with open(path, "rb") as file:
            limits.check("document_bytes", "it", os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise OutOfReach(f"it cannot be read: {error.strerror}") from error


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
