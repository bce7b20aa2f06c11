"""Finding what an erasure names: an entity, a file, or whatever holds a text."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from application.audit.erasure_steps import Step
from application.core import log_walk
from application.core.context import Request
from application.core.session import Reading
from domain.audit.erased_text import ErasedText
from domain.entities.kind import Saved
from domain.errors import Conflict, Erased
from domain.events import KINDS
from domain.identity import Hash, Id
from domain.log.blob import Salted, from_blob
from domain.log.envelope import Recorded
from domain.maps.facts import Facts
from domain.maps.version import (
    Commit,
    File,
    MapRecorded,
    MapVersion,
    mark_of,
    names_in,
    without_names,
)
from domain.runs.decision import Charge, DecisionOpened
from domain.runs.events import Searched
from domain.runs.selection import Choice, SelectionRecorded
from domain.values import Count, Title

GENERATED_KINDS = ("doc", "incident", "memory")
"""The kinds of item whose text Satchel wrote. Any other item's blob is a file or a source."""


class Erase(Request, frozen=True):
    """Name an entity, a file or a piece of text."""

    entity: Title | None = None
    """As its stream is named: `card/pay-17`, `comment/pay-17/c1`, `source/handbook`."""
    version: Count | None = None
    """One revision of the entity. By default, all."""
    repository: Id | None = None
    path: str | None = None
    """Every version of this file of the repository."""
    containing: Annotated[str, Meta(min_length=6, max_length=10_000)] | None = None
    """Every body in the workspace that holds exactly this."""
    dry_run: bool = False


class NamedTargets:
    """The blobs of an entity or a file."""

    def __init__(self, session: Reading, request: Erase) -> None:
        self._session = session
        self._request = request
        self._trees = log_walk.MapTrees(session.blobs)
        self._texts: set[Hash] = set()

    def blobs_in(self, recorded: Recorded[Any]) -> Iterator[Hash]:
        request = self._request
        match event := recorded.event:
            case Saved() if recorded.stream == request.entity:
                document = event.document or File("")
                if request.version in (None, recorded.version):
                    yield from (event.body, *self._unless_blank(document.text))
                    yield from filter(None, [document.facts])
                elif document.text in self._texts and self._is_present(recorded):
                    raise Conflict(
                        f"{request.entity} has the same text now as at version {request.version}, "
                        "and would be removed. To erase only what differs, use `containing`."
                    )
            case MapRecorded(name) if name == request.repository:
                for file in self._trees.walk(event.version):
                    if file.path == request.path:
                        yield from self._unless_blank(file.text)
            case SelectionRecorded() | Searched() if request.path:
                yield from self._shown(event.choice)

    def _unless_blank(self, text: Hash | None) -> Iterator[Hash]:
        """Every empty file in the workspace has the same blob, which has nothing to hide."""
        if text and self._session.blobs.read([text]).get(text, b"erased").strip():
            self._texts.add(text)
            yield text

    def _is_present(self, recorded: Recorded[Any]) -> bool:
        last = self._session.last(recorded.stream)
        return last is not None and last.position == recorded.position

    def _shown(self, choice: Hash) -> Iterator[Hash]:
        """A pack keeps the text that it showed, even when no map lists that file any more."""
        file = self._request.repository, self._request.path
        with suppress(Erased):
            for item in from_blob(self._session.blobs, choice, Choice).items:
                if (item.repository, item.path) == file and item.kind not in GENERATED_KINDS:
                    yield from self._unless_blank(item.blob)


class TextTargets:
    """The blobs that hold a text. Of Satchel's own records, only what people wrote counts."""

    def __init__(self, session: Reading, text: ErasedText) -> None:
        self.renamings: list[tuple[str, Step]] = []
        """The steps that take paths and subjects out of maps, each with its repository."""
        self.listed: set[Hash] = set()
        """The blobs of the files that keep their names."""
        self._blobs = session.blobs
        self._text = text
        self._matching = {
            hash for hash, _, data in session.blobs.scan() if data and text.is_in_bytes(data)
        }
        self._unreferenced = set(self._matching)
        self._scanned_until = session.position
        self._is_past_scan = False
        self._walked: set[Hash] = set()

    def blobs_in(self, recorded: Recorded[Any]) -> Iterator[Hash]:
        self._is_past_scan = recorded.position > self._scanned_until
        event = recorded.event
        if isinstance(event, Saved):
            yield from self._holding(event.body, KINDS[recorded.stream.partition("/")[0]].body)
            if event.document:
                yield from self._holding(event.document.text)
                yield from self._holding(event.document.facts, Facts)
        elif isinstance(event, MapRecorded):
            yield from self._in_map(event)
        else:
            derived = {getattr(event, field, "") for field in ("choice", "framing")}
            self._unreferenced -= derived  # the plan goes through these entry by entry
            shape = Salted[Charge] if isinstance(event, DecisionOpened) else Salted[Any]
            for hash in set(log_walk.blobs_named(event)) - derived:
                yield from self._holding(hash, shape)

    def unreferenced(self) -> Iterator[Hash]:
        """The matching blobs that no event names, such as those of a map still being sent."""
        while self._unreferenced:
            hash = self._unreferenced.pop()
            if not any(self._is_renamed(hash, shape) for shape in (list[File], list[Commit])):
                yield hash

    def _is_renamed(self, hash: Hash, shape: Any) -> bool:
        with suppress(Erased, msgspec.DecodeError, UnicodeError):
            return self._rename("a map", hash, from_blob(self._blobs, hash, shape))
        return False

    def _in_map(self, event: MapRecorded) -> Iterator[Hash]:
        for _, root in self._unwalked([event.version], MapVersion):
            for chunk, commits in self._unwalked(root.history, list[Commit]):
                self._rename(event.repository, chunk, commits)
            for chunk, files in self._unwalked(root.files, list[File]):
                self._rename(event.repository, chunk, files)
                for file in files:
                    yield from self._in_file(file)

    def _in_file(self, file: File) -> Iterator[Hash]:
        """Facts may hold the text though the file does not: joined from pieces, or in the path."""
        in_text, in_facts = self._holding(file.text), self._holding(file.facts, Facts)
        if not self._text.is_in(file.path):
            self.listed.update(log_walk.blobs_of(file))
            if in_facts and file.text:
                yield file.text
        yield from (*in_text, *in_facts)

    def _rename(self, repository: str, chunk: Hash, entries: list[File] | list[Commit]) -> bool:
        """Ban the names that hold the text. Such a file is freed, unless it has another name."""
        if names := set(filter(self._text.is_in, names_in(entries))):
            files = [one for one in entries if isinstance(one, File) and one.path in names]
            step = Step(
                erase=set(map(mark_of, names)),
                free={hash for file in files for hash in log_walk.blobs_of(file)},
                edits=[(chunk, partial(without_names, names, type(entries[0])))],
            )
            self.renamings.append((repository, step))
        return bool(names)

    def _unwalked(self, hashes: Iterable[Hash], shape: Any) -> Iterator[tuple[Hash, Any]]:
        for hash in hashes:
            if hash not in self._walked:
                self._walked.add(hash)
                self._unreferenced.discard(hash)
                with suppress(Erased):
                    yield hash, from_blob(self._blobs, hash, shape)

    def _holding(self, hash: Hash | None, shape: Any = None) -> list[Hash]:
        """The blob, if it holds the text: anywhere or, given its shape, in what people wrote."""
        if not hash or not (self._is_past_scan or hash in self._matching):
            return []
        self._unreferenced.discard(hash)
        data = self._blobs.read([hash]).get(hash)
        if not (data and self._text.is_in_bytes(data)):
            return []
        holds = shape is None or self._text.is_in(msgspec.json.decode(data, type=shape))
        return [hash] if holds else []
