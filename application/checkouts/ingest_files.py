"""Reading one file or folder that was named to `ingest`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from application.checkouts.client import CheckoutClient
from application.checkouts.ingest_memo import IngestMemo, Seen
from application.checkouts.ports import Formats, Location, OutOfReach
from application.core.masking import masked
from application.knowledge.ingestion import IngestedFile, fingerprint, passages_hash
from domain.entities.source import Source
from domain.errors import Invalid, TooLarge
from domain.identity import digest, short_id
from domain.knowledge.layout import RECORD, is_converted_record, source_kind
from domain.maps.version import Reason
from domain.text.paths import ancestors_of, name_of, stem_of
from domain.text.printable import printable
from domain.text.secrets import is_secret_file, mask
from domain.wording import counted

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


def origin_of(path: Location, origin: str | None) -> str:
    return mask(printable(origin or path.real_path)).rstrip("/")


def source_id(collection: str, origin: str) -> str:
    stem = name_of(origin).rpartition(".")[0] or name_of(origin)
    name = re.sub(r"[^A-Za-z0-9]+", "-", stem)[:60].strip("-")
    return f"{name or 'source'}-{short_id(collection, origin, length=12)}"


class NamedPath:
    def __init__(
        self,
        client: CheckoutClient,
        formats: Formats,
        location: Location,
        *,
        collection: str,
        kind: str | None,
        origin: str | None,
    ) -> None:
        self.skipped: list[Note] = []
        self.problems: list[Note] = []
        self.left_out: list[Note] = []
        self._client = client
        self._formats = formats
        self._location = location
        self._origin = origin_of(location, origin)
        self._collection = collection
        self._kind = kind
        self._out_of_reach: set[str] = set()
        """The origins of the files and folders that could not be read."""
        self._non_empty: set[str] = set()
        """The folders within it that have any file in or below them."""

    def documents(self, known: Mapping[str, IngestedFile]) -> Iterator[Document]:
        """Each file that could be read and understood. The others are among the problems."""
        files = self._files() if self._location.is_folder() else [""]
        memo = IngestMemo(
            self._client.cache,
            self._client.workspace,
            self._collection,
            self._location.real_path,
        )
        for done, inner in enumerate(files):
            self._client.progress("Reading", done, len(files))
            id = source_id(self._collection, self._origin_at(inner))
            try:
                yield Document(id, self._source(inner, id, known.get(id), memo))
            except OutOfReach as refusal:
                self._cannot_read(inner, str(refusal))
            except Invalid as refusal:
                outcome = "; its earlier text is removed, as it may no longer hold" * (id in known)
                self.problems.append(Note(self._location.as_typed(inner), f"{refusal}{outcome}"))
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
            (inner, state): Note(self._location.as_typed(inner), _kept(state, count))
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
            if step != inner and step not in self._non_empty and self._location.is_folder(step):
                return step, _EMPTY
        return None

    def _files(self) -> list[str]:
        found = []
        for path, passed_over in self._location.walk():
            self._non_empty.update(ancestors_of(path))
            if passed_over == Reason.UNREADABLE:
                self._cannot_read(path, "it cannot be read")
            elif passed_over or not self._formats.is_document(path):
                self.skipped.append(
                    Note(self._location.as_typed(path), passed_over or "not a document")
                )
            elif is_secret_file(path):
                self.skipped.append(Note(self._location.as_typed(path), Reason.SECRET))
            else:
                found.append(path)
        return found

    def _source(
        self, inner: str, id: str, stored: IngestedFile | None, memo: IngestMemo
    ) -> Source | None:
        seen, path = memo.recall(stored), self._location.page_path(inner)
        if stored and stored.path.endswith(f"/{path}"):
            path = stored.path  # it was ingested from further up, and has not moved
        if is_secret_file(path):
            raise Invalid("files of this name hold secrets")
        if not self._location.is_file(inner):
            raise OutOfReach("it is no ordinary file")
        try:
            data = self._location.read(inner)
        except TooLarge as refusal:
            if seen and seen.size_bytes == self._location.size_bytes(inner):
                raise OutOfReach(str(refusal)) from refusal  # the limit has been lowered
            raise
        content = digest(data)
        reading = short_id(path, self._kind_of(inner, path), self._formats.version, length=16)
        is_unchanged = seen is not None and seen.content == content
        if seen and is_unchanged and seen.reading == reading:
            return None
        try:
            source, remarks = self._understood(data, path, inner)
        except Invalid as refusal:
            if is_unchanged:
                raise OutOfReach(str(refusal)) from refusal
            raise
        self.problems += (Note(self._location.as_typed(inner), remark) for remark in remarks)
        is_stored = stored is not None and stored.fingerprint == fingerprint(source)
        if stored and is_stored and stored.passages not in (None, passages_hash(source)):
            return source  # an older release cut the same text into other passages
        now = Seen(
            size_bytes=len(data),
            content=content,
            reading=None if remarks else reading,
            fingerprint=fingerprint(source),
        )
        memo.note(id, now)
        return None if is_stored else source

    def _understood(self, data: bytes, path: str, inner: str) -> tuple[Source, list[str]]:
        converted = self._formats.convert(path, data)
        text = mask(converted.text)
        page = self._formats.read_page(path, text, self._kind_of(inner, path))
        title = page.title if converted.title is None else mask(converted.title)
        if left_out := ", ".join(converted.left_out):
            self.left_out.append(Note(self._location.as_typed(inner), left_out))
        source = Source(
            title=(title or stem_of(name_of(path)))[:TITLE_CHARACTERS],
            text=text,
            kind=self._kind or source_kind(page),
            collection=self._collection,
            external_ref=self._origin_at(inner),
            path=path,
        )
        return masked(source), [*converted.remarks, *page.doubts]

    def _kind_of(self, inner: str, path: str) -> str:
        is_record = is_converted_record(path) or self._location.is_named_record(inner)
        return self._kind or (RECORD if is_record else "")

    def _cannot_read(self, inner: str, cause: str) -> None:
        self._out_of_reach.add(self._origin_at(inner))
        self.problems.append(Note(self._location.as_typed(inner), cause))

    def _origin_at(self, inner: str) -> str:
        return mask(printable(f"{self._origin}/{inner}").rstrip("/"))


def _kept(state: str, count: int) -> str:
    verb, them = ("is", "it") if count == 1 else ("are", "them")
    sources = counted(count, "source")
    return f"it {state}, so {sources} from it {verb} kept. To remove {them}, name it with --remove"
