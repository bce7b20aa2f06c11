"""A commit, read from git's objects without a checkout."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from domain.errors import NotFound
from domain.limits import Limits
from domain.maps.version import Entry, Reason
from domain.text.printable import printable
from infrastructure.repository.checkout import BaseCheckout
from infrastructure.repository.git import Git
from infrastructure.repository.triage import most_bytes

_MODES = {b"120000": Reason.LINK, b"160000": Reason.SUBMODULE}


class Revision(BaseCheckout):
    is_revision = True
    _git: Git
    commit: str

    def __init__(self, git: Git, revision: str, limits: Limits) -> None:
        if (commit := git.commit(revision)) is None:
            raise NotFound(f"commit in {git.folder} called", revision)
        super().__init__(git.folder, git, commit, limits)
        self._revision = revision

    @property
    def ref(self) -> str:
        return printable(self._git.branch(self._revision) or self.commit)

    def _list(self) -> Iterator[Entry]:
        return iter(self._tree.values())

    def contents(self, paths: Sequence[str]) -> Iterator[bytes | Reason]:
        return self._git.objects(
            (str(self._tree[path].stamp), most_bytes(path, self._limits)) for path in paths
        )

    @cached_property
    def _tree(self) -> dict[str, Entry]:
        tree = {}
        listing = self._git.output("ls-tree", "-r", "-z", self.commit)
        for record in filter(None, listing.split(b"\0")):
            details, _, name = record.partition(b"\t")
            mode, _, id = details.split()
            path = os.fsdecode(name)
            tree[path] = Entry(path, id.decode(), _MODES.get(mode))
        return tree
