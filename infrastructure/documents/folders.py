"""Finding documents on disk, and their page folder. No link in a folder is followed."""

import os
from collections.abc import Iterator
from pathlib import Path

from application.checkouts.ports import Found
from domain.knowledge import layout
from domain.maps.version import Reason
from infrastructure.decoding import decode
from infrastructure.repository.checkout import SATCHEL_IGNORE
from infrastructure.repository.ignore import IgnoreRules
from infrastructure.repository.working_tree import NEVER_SOURCE

_HIDDEN = (".", "~$")
"""The second starts the lock file of a document that is open in Word."""


def walk(root: Path) -> Iterator[Found]:
    """Every file that is not hidden. A page folder is read whole, whatever git leaves out of it.

    A folder is unreadable too if its ignore rules are, since they may name any of its files.
    """
    by_git = [] if _is_page_folder(page_folder_in(root), is_named=False) else [".gitignore"]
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


def page_folder_in(folder: Path) -> Path:
    """A wiki-fabric project keeps its pages in `corpus/`, or else at its top."""
    return folder / "corpus" if _is_page_folder(folder / "corpus", is_named=True) else folder


def page_folder_around(folder: Path, named: Path) -> Path | None:
    """The outermost page folder that a folder lies in, given the path that the user named."""
    for top in reversed((folder, *folder.parents)):
        is_named = top == page_folder_in(named)
        is_inside = top == folder or folder.relative_to(top).parts[0] in layout.TOP_FOLDERS
        if (is_named or is_inside) and _is_page_folder(top, is_named=is_named):
            return top
    return None


def _is_page_folder(folder: Path, *, is_named: bool) -> bool:
    return layout.is_page_folder(lambda name: os.access(folder / name, os.F_OK), is_named=is_named)
