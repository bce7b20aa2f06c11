"""Reading one file or folder that was named to `ingest`."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from api.checkouts.client import CheckoutClient
from api.checkouts.ingest_memo import IngestMemo, Seen
from api.wiring import read_page
from application.core.masking import masked
from application.knowledge.ingestion import IngestedFile, fingerprint
from domain.entities.source import Source
from domain.errors import Invalid, TooLarge
from domain.identity import digest, short_id
from domain.knowledge.page import STATUSES
from domain.maps.version import Reason
from domain.text.paths import ancestors_of
from domain.text.secrets import is_secret_file, mask
from domain.wording import counted
from infrastructure.documents import folders, formats
from infrastructure.documents.formats import OutOfReach
from infrastructure.edition import edition
from infrastructure.repository.checkout import printable
from infrastructure.repository.git import Git

TITLE_CHARACTERS = 200

_EMPTY = "is empty, like a share that is not mounted"
_UNREAD = "was not read"


class Note(Struct, frozen=True, order=True):
    path: str
    reason: str


class Document(NamedTuple):
    id: str
    source: Source | None
    """None if the store has it as it is."""


def origin_of(path: Path, origin: str | None) -> str:
    return mask(printable(origin or Path(os.path.realpath(path)).as_posix())).rstrip("/")


def source_id(collection: str, origin: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "-", Path(origin).stem)[:60].strip("-")
    return f"{name or 'source'}-{short_id(collection, origin, length=12)}"


class NamedPath:
    def __init__(
        self,
        checkout_client: CheckoutClient,
        typed: Path,
        *,
        collection: str,
        kind: str | None,
        origin: str | None,
    ) -> None:
        self.skipped: list[Note] = []
        self.problems: list[Note] = []
        self._checkout_client = checkout_client
        self._limits = checkout_client.settings.limits
        self._typed = typed
        self._real = Path(os.path.realpath(typed))
        self._origin = origin_of(typed, origin)
        self._collection = collection
        self._kind = kind
        self._top_of = cache(lambda folder: _top(folder, self._real))
        self._out_of_reach: set[str] = set()
        """The origins of the files and folders that could not be read."""
        self._inhabited: set[str] = set()
        """The folders within it that have any file in or below them."""

    def documents(self, known: Mapping[str, IngestedFile]) -> Iterator[Document]:
        """Each file that could be read and understood. The others are among the problems."""
        files = self._files() if self._real.is_dir() else [""]
        memo = IngestMemo(
            self._checkout_client.cache,
            self._checkout_client.workspace,
            self._collection,
            self._real,
        )
        for done, inner in enumerate(files):
            self._checkout_client.progress("Reading", done, len(files))
            id = source_id(self._collection, self._origin_at(inner))
            try:
                yield Document(id, self._source(inner, id, known.get(id), memo))
            except OutOfReach as refusal:
                self._cannot_read(inner, str(refusal))
            except OSError as error:
                self._cannot_read(inner, f"it cannot be read: {error.strerror}")
            except Invalid as refusal:
                outcome = "; its earlier text is removed, as it may no longer hold" * (id in known)
                self.problems.append(Note(self._shown(inner), f"{refusal}{outcome}"))
        memo.save()

    def spared(self, missing: Collection[IngestedFile]) -> tuple[set[str], list[Note]]:
        """The ids of the sources whose files were not read and may still exist, and the reasons.

        A share that is not mounted is an empty folder. So is one whose only file was deleted,
        which is the likelier cause within the folder that was named.
        """
        within = [one for one in missing if f"{one.origin}/".startswith(f"{self._origin}/")]
        causes = {one.id: cause for one in within if (cause := self._hidden_by(one.origin))}
        counts = Counter(causes.values())
        notes = {
            (inner, state): Note(self._shown(inner), _kept(state, count))
            for (inner, state), count in counts.items()
            if state != _EMPTY or not inner or count > 1
        }
        return {id for id, cause in causes.items() if cause in notes}, sorted(notes.values())

    def _hidden_by(self, origin: str) -> tuple[str, str] | None:
        """The outermost file or folder on the way to it that is unread or empty, and which."""
        inner = origin[len(self._origin) :].strip("/")
        for step in [*reversed(ancestors_of(inner)), inner]:
            if self._origin_at(step) in self._out_of_reach:
                return step, _UNREAD
            if step != inner and step not in self._inhabited and _is_folder(self._real / step):
                return step, _EMPTY
        return None

    def _files(self) -> list[str]:
        found = []
        for path, passed_over in folders.walk(self._real):
            self._inhabited.update(ancestors_of(path))
            if passed_over == Reason.UNREADABLE:
                self._cannot_read(path, "it cannot be read")
            elif passed_over or not path.lower().endswith((*formats.TEXT, *formats.CONVERTERS)):
                self.skipped.append(Note(self._shown(path), passed_over or "not a document"))
            elif is_secret_file(path):
                self.skipped.append(Note(self._shown(path), Reason.SECRET))
            else:
                found.append(path)
        return found

    def _source(
        self, inner: str, id: str, stored: IngestedFile | None, memo: IngestMemo
    ) -> Source | None:
        file, seen = self._real / inner, memo.recall(stored)
        path = printable(file.relative_to(self._top_of(file.parent)).as_posix())
        if stored and stored.path.endswith(f"/{path}"):
            path = stored.path  # it was ingested from further up, and has not moved
        if is_secret_file(path):
            raise Invalid("files of this name hold secrets")
        if not file.is_file():
            raise OutOfReach("it is no ordinary file")
        try:
            data = folders.read_bytes(file, self._limits)
        except TooLarge as refusal:
            if seen and seen.size_bytes == file.stat().st_size:  # the limit has been lowered
                raise OutOfReach(str(refusal)) from refusal
            raise
        content, reading = digest(data), short_id(path, self._kind, edition(), length=16)
        is_unchanged = seen is not None and seen.content == content
        if seen and is_unchanged and seen.reading == reading:
            return None
        try:
            source, remarks = self._understood(data, file.suffix.lower(), path, inner)
        except Invalid as refusal:
            if is_unchanged:
                raise OutOfReach(str(refusal)) from refusal
            raise
        self.problems += (Note(self._shown(inner), remark) for remark in remarks)
        now = Seen(len(data), content, None if remarks else reading, fingerprint(source))
        memo.note(id, now)
        return None if stored and stored.fingerprint == now.fingerprint else source

    def _understood(
        self, data: bytes, suffix: str, path: str, inner: str
    ) -> tuple[Source, list[str]]:
        converted = formats.convert(suffix, data, self._limits)
        text = mask(converted.text)
        page = read_page(self._limits, path, text, self._kind or "")
        doubts = (one.remark for one in page.problems if one.fatal or one.code == "DATE")
        own_kind = page.type if page.type in STATUSES else "discussion" if page.capture else None
        source = Source(
            title=page.title[:TITLE_CHARACTERS],
            text=text,
            kind=self._kind or own_kind or "document",
            collection=self._collection,
            external_ref=self._origin_at(inner),
            path=path,
        )
        return masked(source), [*converted.remarks, *doubts]

    def _cannot_read(self, inner: str, cause: str) -> None:
        self._out_of_reach.add(self._origin_at(inner))
        self.problems.append(Note(self._shown(inner), cause))

    def _origin_at(self, inner: str) -> str:
        return mask(printable(f"{self._origin}/{inner}").rstrip("/"))

    def _shown(self, inner: str) -> str:
        return printable(str(self._typed / inner))


def _kept(state: str, count: int) -> str:
    verb, them = ("is", "it") if count == 1 else ("are", "them")
    sources = counted(count, "source")
    return f"it {state}, so {sources} from it {verb} kept. To remove {them}, name it with --remove"


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - `Path.is_dir` raises where access is denied


def _top(folder: Path, named: Path) -> Path:
    """Where a file's path starts: at its corpus, its repository, or with the folder named."""
    if corpus := folders.corpus_around(folder, named):
        return corpus
    git = Git.around(folder)
    return git.work_tree if git and git.work_tree else (named if named.is_dir() else folder).parent
