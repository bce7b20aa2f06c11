"""What a checkout tells the store of itself, so that the store can say which repository it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from application.checkouts.ports import Checkout, OldestCommit, Remote
from application.maps import resemblance
from application.maps.resemblance import SAMPLED_COMMITS, Sample
from domain.identity import Hash, Id, digest, short_id
from domain.log.blob import Blob
from domain.maps.repository_identity import Identity
from domain.maps.version import COMMIT_DIGITS, File, Reason
from domain.text.secrets import is_secret_file, mask
from projections.core.arrays import ArrayCache, packed, unpacked


@dataclass(frozen=True)
class CheckoutIdentity:
    checkout: Checkout
    cache: ArrayCache
    machine: str
    is_remote: bool

    def names(self) -> tuple[Id, ...]:
        """The names that its repository could have: after its folders, then after its remote."""
        names = list(self.checkout.folder_names)
        if self._remote and not self.checkout.subfolder:
            last = self._remote.path.rpartition("/")[2]
            names += [last] if last and mask(last) == last else []
        return tuple(dict.fromkeys(map(_as_id, names)))

    def identity(self) -> Identity:
        """A server is told no path where there is a remote: build machines reuse their folders."""
        oldest, remote, folder = self._oldest, self._remote, self.checkout.main_folder
        root = oldest.commit if oldest and not oldest.parents else None
        remotes = []
        if remote:
            remotes.append(self._hash("address", remote.host or self.machine, remote.path))
        if remote and root:  # a mirror, or the same host under an alias
            remotes.append(self._hash("path", root, remote.path))
        has_path = not (self.is_remote and remote)
        machine = self.machine if self.is_remote else ""
        return Identity(
            remotes=tuple(remotes),
            root=self._hash("root", root) if root else None,
            folder=self._hash("folder", folder) if has_path else None,
            place=self._hash("place", machine, folder) if has_path else None,
        )

    def sample(self) -> Sample:
        """A subfolder's sample has no commits, since all of a repository's folders share them."""
        checkout, lineage = self.checkout, self.checkout.lineage()
        listed = (one.path for one in checkout.entries() if not one.reason)
        paths = [path for path in listed if not is_secret_file(path)]
        files = resemblance.file_marks(
            File(path, Blob(mask(text, path).encode()).hash)
            for path, text in checkout.read(sorted(paths, key=resemblance.sampling_order))
            if not isinstance(text, Reason)
        )
        if not (lineage and self._oldest) or checkout.subfolder:
            return Sample(files=files)
        return Sample(
            commits=_short([*lineage.recent(SAMPLED_COMMITS), *self._oldest.parents]),
            tips=_short(lineage.tips()),
            files=files,
        )

    def _hash(self, *key: object) -> Hash:
        """A folder within a repository is mapped as a repository of its own."""
        text = "\0".join(map(str, (*key, self.checkout.subfolder)))
        return digest(text.encode(errors="backslashreplace"))

    @cached_property
    def _remote(self) -> Remote | None:
        return self.checkout.remote()

    @cached_property
    def _oldest(self) -> OldestCommit | None:
        """Finding it walks the whole history, so it is remembered until that changes."""
        checkout, key = self.checkout, f"oldest-{short_id(self.checkout.folder, length=32)}"
        if not (lineage := checkout.lineage()):
            return None
        now = f"{checkout.commit} {checkout.history_stamp}"
        if found := self.cache.get(key):
            stamp, oldest = unpacked(found["oldest"], tuple[str, OldestCommit])
            if stamp == now:
                return oldest
        oldest = lineage.oldest()
        self.cache.put(key, {"oldest": packed((now, oldest))})
        return oldest


def workflow_ref(checkout: Checkout) -> str:
    """What ties a workflow to this folder in a store that the first release wrote."""
    return short_id(checkout.main_folder, length=16)


def _as_id(folder: str) -> Id:
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", folder.removesuffix(".git"))
    return name.strip("-.")[:100] or "repository"


def _short(commits: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(commit[:COMMIT_DIGITS] for commit in commits))
