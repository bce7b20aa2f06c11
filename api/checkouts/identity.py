"""What a checkout tells the store of itself, so that the store can say which repository it is."""

import platform
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from application.maps import resemblance
from application.maps.resemblance import COMMIT_DIGITS, SAMPLED_COMMITS, Sample
from domain.identity import Hash, Id, digest, short_id
from domain.log.blob import Blob
from domain.maps.repository_identity import Identity
from domain.maps.version import File, Reason
from domain.text.secrets import is_secret_file, mask
from infrastructure.repository import lineage
from infrastructure.repository.checkout import BaseCheckout
from infrastructure.repository.remote import Remote, remote_of
from projections.core.arrays import ArrayCache, packed, unpacked


@dataclass(frozen=True)
class CheckoutIdentity:
    checkout: BaseCheckout
    cache: ArrayCache
    is_for_server: bool

    def names(self) -> tuple[Id, ...]:
        """Those of its repository's folder, its own folder and its remote."""
        names = [self.checkout.repository_folder.name, self.checkout.home.name]
        if self._remote and not self.checkout.subfolder:
            last = self._remote.path.rpartition("/")[2]
            names += [last] if last and mask(last) == last else []
        return tuple(dict.fromkeys(map(_as_id, names)))

    def identity(self) -> Identity:
        """A server is told no path where there is a remote: build machines reuse their folders."""
        oldest, remote, home = self._oldest, self._remote, self.checkout.home
        root = oldest.commit if oldest and not oldest.parents else None
        remotes = []
        if remote:
            remotes.append(self._hash("address", remote.host or platform.node(), remote.path))
        if remote and root:  # a mirror, or the same host under an alias
            remotes.append(self._hash("path", root, remote.path))
        has_path = not (self.is_for_server and remote)
        machine = platform.node() if self.is_for_server else ""
        return Identity(
            remotes=tuple(remotes),
            root=self._hash("root", root) if root else None,
            folder=self._hash("folder", home) if has_path else None,
            place=self._hash("place", machine, home) if has_path else None,
        )

    def sample(self) -> Sample:
        """Commits say nothing of which folder of a repository a map is of."""
        checkout, git, commit = self.checkout, self.checkout.git, self.checkout.commit
        listed = (one.path for one in checkout.entries() if not one.reason)
        paths = [path for path in listed if not is_secret_file(path)]
        files = resemblance.file_marks(
            File(path, Blob(mask(text, path).encode()).hash)
            for path, text in checkout.read(sorted(paths, key=resemblance.sampling_order))
            if not isinstance(text, Reason)
        )
        if not (git and commit and self._oldest) or checkout.subfolder:
            return Sample(files=files)
        return Sample(
            commits=_short([*lineage.recent(git, commit, SAMPLED_COMMITS), *self._oldest.parents]),
            tips=_short(lineage.tips(git, commit)),
            files=files,
        )

    def _hash(self, *key: object) -> Hash:
        """A folder within a repository is mapped as a repository of its own."""
        text = "\0".join(map(str, (*key, self.checkout.subfolder)))
        return digest(text.encode(errors="backslashreplace"))

    @cached_property
    def _remote(self) -> Remote | None:
        return remote_of(self.checkout.git) if self.checkout.git else None

    @cached_property
    def _oldest(self) -> lineage.Oldest | None:
        """Finding it walks the whole history, so it is remembered until that changes."""
        checkout, key = self.checkout, f"oldest-{short_id(self.checkout.root, length=32)}"
        if not (checkout.git and checkout.commit):
            return None
        if found := self.cache.get(key):
            stamp, oldest = unpacked(found["oldest"], tuple[str, lineage.Oldest])
            if stamp == checkout.history_stamp:
                return oldest
        oldest = lineage.oldest(checkout.git, checkout.commit)
        self.cache.put(key, {"oldest": packed((checkout.history_stamp, oldest))})
        return oldest


def _as_id(folder: str) -> Id:
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", folder.removesuffix(".git"))
    return name.strip("-.")[:100] or "repository"


def _short(commits: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(commit[:COMMIT_DIGITS] for commit in commits))
