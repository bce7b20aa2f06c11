"""The files' side of `ingest`: read them, and send the store only what differs."""

import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from msgspec import Struct

from api.desk import Desk
from api.wiring import open_cache, read_page
from application import ingestion
from application.masking import masked
from domain.errors import Invalid, NotFound
from domain.identity import digest, short_id
from domain.knowledge import Source
from domain.secrets import is_secret_file, mask
from domain.system_map import Reason
from domain.wiki.page import STATUSES
from infrastructure.documents import folders, formats
from infrastructure.documents.formats import Converted
from infrastructure.repository.checkout import printable
from infrastructure.repository.git import Git
from projections.arrays import packed, unpacked
from projections.derived import FROM_FILES

BATCH_CHARACTERS = 2_000_000
BATCH_SOURCES = 500
TITLE_CHARACTERS = 200


class Note(Struct, frozen=True, order=True):
    path: str
    reason: str


class Report(Struct):
    collection: str
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: list[Note] = []
    """Files that are no documents, or that a rule leaves out."""
    problems: list[Note] = []


@dataclass
class Ingestion:
    desk: Desk
    collection: str
    repository: str | None = None
    """The one repository that a new collection is to serve."""
    kind: str | None = None
    origin: str | None = None
    """Stands for the path, so that another machine's copy of it is the same sources."""
    report: Report = field(init=False)

    def __post_init__(self) -> None:
        self.report = Report(self.collection)

    def add(self, paths: Sequence[Path]) -> Report:
        """A file that can no longer be read is removed: what it said may not hold any more."""
        if missing := [path for path in paths if not path.exists()]:
            raise NotFound("file or folder", str(missing[0]))
        known, kept = self._known(paths), set[str]()
        batch: dict[str, Source] = {}
        size = 0
        for source in (source for path in paths for source in self._sources(path, known)):
            if (id := self._id(source.external_ref or "")) in kept:
                continue
            kept.add(id)
            if id in known and known[id].fingerprint == ingestion.fingerprint(source):
                self.report.unchanged += 1
                continue
            if size + len(source.text) > BATCH_CHARACTERS or len(batch) >= BATCH_SOURCES:
                self._send(batch, known)
                batch, size = {}, 0
            batch[id] = source
            size += len(source.text)
        self._send(batch, known)
        return self._remove(known.keys() - kept)

    def remove(self, paths: Sequence[Path]) -> Report:
        return self._remove(self._known(paths))

    def other_holders(self, paths: Sequence[Path]) -> set[str]:
        """The other collections that hold something from these paths."""
        return {one.collection for one in self._earlier(paths, None)} - {self.collection}

    def _remove(self, ids: Iterable[str]) -> Report:
        ordered = sorted(ids)
        for start in range(0, len(ordered), BATCH_SOURCES):
            self._send({}, (), tuple(ordered[start : start + BATCH_SOURCES]))
        self.report.removed = len(ordered)
        return self.report

    def _send(
        self, save: dict[str, Source], known: Container[str], remove: tuple[str, ...] = ()
    ) -> None:
        if save or remove:
            request = ingestion.Ingest(
                self.collection, self.repository, save, remove, workspace=self.desk.workspace
            )
            erased = self.desk.call(ingestion.ingest, request).erased
            self.report.skipped += (Note(save[id].path or id, "erased") for id in erased)
            self.report.changed += sum(id in known for id in save.keys() - erased)
            self.report.added += sum(id not in known for id in save.keys() - erased)

    def _known(self, paths: Sequence[Path]) -> dict[str, ingestion.IngestedFile]:
        return {one.id: one for one in self._earlier(paths, self.collection)}

    def _earlier(
        self, paths: Sequence[Path], collection: str | None
    ) -> list[ingestion.IngestedFile]:
        """The sources that came from these paths before."""
        if self.origin and len(paths) > 1:
            raise Invalid("--origin stands for one path. Ingest each of them by itself.")
        origins = tuple(f"{self._origin(path)}/" for path in paths)
        request = ingestion.ListIngested(collection, workspace=self.desk.workspace)
        files = self.desk.call(ingestion.list_ingested, request).files
        return [one for one in files if f"{one.origin}/".startswith(origins)]

    def _origin(self, path: Path) -> str:
        return mask(printable(self.origin or _real(path).as_posix())).rstrip("/")

    def _id(self, origin: str) -> str:
        name = re.sub(r"[^A-Za-z0-9]+", "-", Path(origin).stem)[:60].strip("-")
        return f"{name or 'source'}-{short_id(self.collection, origin, length=12)}"

    def _sources(
        self, typed: Path, known: Mapping[str, ingestion.IngestedFile]
    ) -> Iterator[Source]:
        named, origin = _real(typed), self._origin(typed)
        files = self._documents_in(typed) if named.is_dir() else [""]
        top_of = cache(lambda folder: _top(folder, named))
        for done, inner in enumerate(files):
            self.desk.progress("Reading", done, len(files))
            file, shown = named / inner, printable(str(typed / inner))
            path = printable(file.relative_to(top_of(file.parent)).as_posix())
            place = printable(f"{origin}/{inner}").rstrip("/")
            if (earlier := known.get(self._id(place))) and earlier.path.endswith(f"/{path}"):
                path = earlier.path  # it was ingested from further up, and has not moved
            try:
                yield self._source(file, path, place, shown)
            except Invalid as refusal:
                self.report.problems.append(Note(shown, str(refusal)))

    def _documents_in(self, folder: Path) -> list[str]:
        found = []
        for path, passed_over in folders.walk(folder):
            shown = printable(str(folder / path))
            if passed_over == Reason.UNREADABLE:
                self.report.problems.append(Note(shown, "it cannot be read"))
            elif passed_over or not path.lower().endswith((*formats.TEXT, *formats.CONVERTERS)):
                self.report.skipped.append(Note(shown, passed_over or "not a document"))
            elif is_secret_file(path):
                self.report.skipped.append(Note(shown, Reason.SECRET))
            else:
                found.append(path)
        return found

    def _source(self, file: Path, path: str, origin: str, shown: str) -> Source:
        if is_secret_file(path):
            raise Invalid("files of this name hold secrets")
        text, remarks = self._converted(file)
        page = read_page(self.desk.settings.limits, path, text, self.kind or "")
        notes = (
            *remarks,
            *(one.remark for one in page.problems if one.fatal or one.code == "DATE"),
        )
        self.report.problems += (Note(shown, note) for note in notes)
        own_kind = page.type if page.type in STATUSES else "discussion" if page.capture else None
        source = Source(
            title=page.title[:TITLE_CHARACTERS],
            text=text,
            kind=self.kind or own_kind or "document",
            collection=self.collection,
            external_ref=origin,
            path=path,
        )
        return masked(source)

    def _converted(self, file: Path) -> Converted:
        """Reading a PDF takes long enough to be worth remembering."""
        limits, suffix = self.desk.settings.limits, file.suffix.lower()
        if not file.is_file():
            raise Invalid("it is no ordinary file")
        data = folders.read_bytes(file, limits)
        if suffix not in formats.CONVERTERS:
            return _masked(formats.convert(suffix, data, limits))
        cache = open_cache(self.desk.settings).named(FROM_FILES)
        key = f"converted-{digest(data)}{suffix}"
        if arrays := cache.get(key):
            return unpacked(arrays["text"], Converted)
        converted = _masked(formats.convert(suffix, data, limits))
        cache.put(key, {"text": packed(converted)})
        return converted


def _masked(converted: Converted) -> Converted:
    return converted._replace(text=mask(converted.text))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _top(folder: Path, named: Path) -> Path:
    """Where a file's path starts: at its corpus, its repository, or with the folder named."""
    if corpus := folders.corpus_around(folder, named):
        return corpus
    git = Git.around(folder)
    return git.work_tree if git and git.work_tree else (named if named.is_dir() else folder).parent
