"""From what the user typed to the checkout that they mean."""

import os
from pathlib import Path

from domain.errors import NotFound, Refusal
from domain.limits import Limits
from infrastructure.repository.checkout import BaseCheckout
from infrastructure.repository.git import Git
from infrastructure.repository.revision import Revision
from infrastructure.repository.working_tree import WorkingTree


def locate(folder: Path | None, revision: str | None, limits: Limits) -> BaseCheckout:
    """A named folder is mapped by itself. With none, it is the whole repository around here."""
    root = Path(os.path.realpath(folder or "."))
    if not os.path.lexists(root):
        raise NotFound("folder", str(folder))
    if not root.is_dir() or not os.access(root, os.R_OK | os.X_OK):
        raise Refusal(f"{root} is not a folder that you can read.")
    git = Git.around(root)
    if folder is None and git and git.work_tree:
        root = git.work_tree
        git = Git(git.directory, root, root)
    if git is None and revision is not None:
        raise Refusal(f"{root} is not in a git repository, so it has no revision {revision!r}.")
    if git and (revision is not None or git.work_tree is None):
        return Revision(git, "HEAD" if revision is None else revision, limits)
    return WorkingTree(root, git, limits)
