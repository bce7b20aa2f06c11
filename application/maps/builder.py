"""Building a map where the checkout is, and sending the store only what it lacks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple, Protocol

from msgspec import Struct

from application.core.context import Client
from application.maps import upload
from application.maps.exclusions import Exclusions, holds_issued_key
from domain.identity import Hash
from domain.log.blob import Blob, has_escapes, to_blob
from domain.maps.facts import Facts
from domain.maps.notebook import is_notebook
from domain.maps.notebook_masking import masked_cells
from domain.maps.version import Commit, Entry, File, MapVersion, Reason, chunk_commits, chunk_files
from domain.text.secrets import is_secret_file, mask
from projections.packs.index import Progress

UPLOAD_BYTES = 4_000_000


class SourceTree(Protocol):
    """A working tree, a revision or a plain folder."""

    @property
    def commit(self) -> str | None: ...

    @property
    def history_stamp(self) -> str:
        """The same stamp means the same history."""

    def entries(self) -> Sequence[Entry]: ...

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, str | Reason]]:
        """Each file's text, or why it has none."""

    def history(self) -> Sequence[Commit]:
        """Newest first."""


class Parsed(NamedTuple):
    path: str
    facts: Facts
    reason: Reason | None = None


class Parser(Protocol):
    @property
    def version(self) -> str: ...

    def parse(self, texts: Iterable[tuple[str, str]], at_most: int) -> Iterator[Parsed]:
        """The facts of each path and text, in any order. There are `at_most` so many."""


class Memo(Struct, frozen=True):
    """The stamps that a checkout had when it gave a version. Losing it only costs time."""

    version: Hash = ""
    stamps: Mapping[bytes, str | None] = {}
    """By the hash of each path: a name may be erased where this memo is out of reach."""
    history_stamp: str | None = None


@dataclass(frozen=True)
class Mapper:
    call: Client
    workspace: str
    parser: Parser
    progress: Progress

    def map(self, checkout: SourceTree, repository: str, ref: str, memo: Memo) -> Memo:
        """Record the checkout as the repository's current version at a ref."""
        nearest = (memo.version, ref)
        earlier = self.call(
            upload.get_listing, upload.GetListing(repository, nearest, workspace=self.workspace)
        )
        erased = frozenset(earlier.erased)
        history_stamp = f"{checkout.history_stamp} {len(earlier.erased)}"
        if earlier.root is None or earlier.root.parsers != self.parser.version:
            earlier = upload.Listing()
        trusted = memo if memo.version == earlier.version else Memo()

        uploader, exclusions = _Uploader(self.call, self.workspace), Exclusions(erased)
        entries = exclusions.entries(checkout.entries())
        known = {file.path: file for file in earlier.files if not exclusions.bans(file.text)}
        same = earlier.root if trusted.history_stamp == history_stamp else None
        with ThreadPoolExecutor(1) as aside:  # git reads the history while the files are parsed
            commits = aside.submit(list if same else lambda: exclusions.history(checkout.history()))
            files = list(
                self._files(checkout, entries, trusted.stamps, known, uploader, exclusions)
            )
        history = (
            same.history if same else tuple(map(uploader.add, chunk_commits(commits.result())))
        )
        chunks = tuple(map(uploader.add, chunk_files(files)))
        root = MapVersion(
            parsers=self.parser.version, files=chunks, history=history, commit=checkout.commit
        )
        version = uploader.add(to_blob(root))
        uploader.send()
        self.call(
            upload.record_map,
            upload.RecordMap(
                repository=repository, ref=ref, version=version, workspace=self.workspace
            ),
        )

        # A file that could not be read may well be readable next time, under the same stamp.
        retry = {
            file.path for file in files if file.reason in (Reason.UNREADABLE, Reason.TOO_LARGE)
        }
        stamps = {_key(entry.path): entry.stamp for entry in entries if entry.path not in retry}
        return Memo(version, stamps, history_stamp)

    def _files(
        self,
        checkout: SourceTree,
        entries: Sequence[Entry],
        stamps: Mapping[bytes, str | None],
        known: Mapping[str, File],
        uploader: "_Uploader",
        exclusions: Exclusions,
    ) -> Iterator[File]:
        unread = []
        for path, stamp, reason in entries:
            if reason or is_secret_file(path):
                yield File(path, reason=reason or Reason.SECRET)
            elif stamp and stamp == stamps.get(_key(path)) and path in known:
                yield known[path]
            else:
                unread.append(path)

        unparsed: list[File] = []
        texts: dict[str, Hash] = {}

        def changed() -> Iterator[tuple[str, str]]:
            for done, (path, content) in enumerate(checkout.read(unread), 1):
                self.progress("Reading", done, len(unread))
                if isinstance(content, Reason):
                    unparsed.append(File(path, reason=content))
                    continue
                text = (masked_cells if is_notebook(path) else mask)(content, path)
                blob = Blob(text.encode())
                # It may have been erased when less of it was masked.
                if exclusions.bans(blob.hash) or (
                    text != content and exclusions.bans_text(content)
                ):
                    unparsed.append(File(path, reason=Reason.ERASED))
                elif path in known and known[path].text == blob.hash:
                    unparsed.append(known[path])
                elif has_escapes(blob.data) and holds_issued_key(blob):  # masks miss an escaped key
                    unparsed.append(File(path, reason=Reason.SECRET))
                else:
                    texts[path] = uploader.add(blob)
                    yield path, text

        for path, facts, reason in self.parser.parse(changed(), len(unread)):
            if holds_issued_key(blob := facts.as_blob(texts[path])):
                yield File(path, reason=Reason.SECRET)
            else:
                yield File(path=path, text=texts[path], facts=uploader.add(blob), reason=reason)
        yield from unparsed


def _key(path: str) -> bytes:
    return blake2b(path.encode(), digest_size=12).digest()


class _Uploader:
    """Blobs on their way to the store, sent in batches so that few are held at a time."""

    def __init__(self, call: Client, workspace: str) -> None:
        self._call = call
        self._workspace = workspace
        self._blobs: dict[Hash, Blob] = {}
        self._size = 0

    def add(self, blob: Blob) -> Hash:
        if self._size + len(blob.data) > UPLOAD_BYTES:
            self.send()
        self._blobs[hash := blob.hash] = blob
        self._size += len(blob.data)
        return hash

    def send(self) -> None:
        question = upload.FindMissingBlobs(tuple(self._blobs), workspace=self._workspace)
        if missing := self._call(upload.find_missing_blobs, question).hashes:
            blobs = tuple(self._blobs[hash] for hash in missing)
            self._call(upload.put_blobs, upload.PutBlobs(blobs, workspace=self._workspace))
        self._blobs, self._size = {}, 0
