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
from domain.audit.erased_text import Sought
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

WORDED = ("doc", "incident")
"""The items whose blob Satchel wrote. That of any other is a file or a source."""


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


class Named:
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
                if (item.repository, item.path) == file and item.kind not in WORDED:
                    yield from self._unless_blank(item.blob)


class Holding:
    """The blobs that hold a text. Of Satchel's own records, only what people wrote counts."""

    def __init__(self, session: Reading, sought: Sought) -> None:
        self.renamings: list[tuple[str, Step]] = []
        """The steps that take paths and subjects out of maps, each with its repository."""
        self.listed: set[Hash] = set()
        """The blobs of the files that keep their names."""
        self._blobs = session.blobs
        self._sought = sought
        self._suspects = {
            hash for hash, _, data in session.blobs.scan() if data and sought.is_in_bytes(data)
        }
        self._unclaimed = set(self._suspects)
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
            self._unclaimed -= derived  # the plan goes through these entry by entry
            shape = Salted[Charge] if isinstance(event, DecisionOpened) else Salted[Any]
            for hash in set(log_walk.blobs_named(event)) - derived:
                yield from self._holding(hash, shape)

    def strays(self) -> Iterator[Hash]:
        """Those that no event leads to, such as the blobs of a map that is still being sent."""
        while self._unclaimed:
            hash = self._unclaimed.pop()
            if not any(self._is_renamed(hash, shape) for shape in (list[File], list[Commit])):
                yield hash

    def _is_renamed(self, stray: Hash, shape: Any) -> bool:
        with suppress(Erased, msgspec.DecodeError, UnicodeError):
            return self._rename("a map", stray, from_blob(self._blobs, stray, shape))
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
        """Facts can hold the text where the file has it split, or else only in its path."""
        in_text, in_facts = self._holding(file.text), self._holding(file.facts, Facts)
        if not self._sought.is_in(file.path):
            self.listed.update(log_walk.blobs_of(file))
            if in_facts and file.text:
                yield file.text
        yield from (*in_text, *in_facts)

    def _rename(self, repository: str, chunk: Hash, entries: list[File] | list[Commit]) -> bool:
        """Only the names are banned. A file that loses its name is freed, unless it has another."""
        if names := set(filter(self._sought.is_in, names_in(entries))):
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
                self._unclaimed.discard(hash)
                with suppress(Erased):
                    yield hash, from_blob(self._blobs, hash, shape)

    def _holding(self, hash: Hash | None, shape: Any = None) -> list[Hash]:
        """The blob, if it holds the text: anywhere or, given its shape, in what people wrote."""
        if not hash or not (self._is_past_scan or hash in self._suspects):
            return []
        self._unclaimed.discard(hash)
        data = self._blobs.read([hash]).get(hash)
        if not (data and self._sought.is_in_bytes(data)):
            return []
        holds = shape is None or self._sought.is_in(msgspec.json.decode(data, type=shape))
        return [hash] if holds else []
