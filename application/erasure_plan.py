"""Finding every blob that holds a text, or that was derived from one that does."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from application import inventory
from application.context import Request
from application.workspace import Reading
from domain import words
from domain.blob import from_blob
from domain.entity import Removed, Saved
from domain.errors import Conflict, Erased
from domain.facts import Facts
from domain.identity import Hash, Id
from domain.log import Recorded
from domain.pack.candidate import Candidate, cite_node
from domain.paths import name_of
from domain.run_events import Searched
from domain.selection import Choice, SelectionRecorded
from domain.system_map import MapRecorded, MapVersion, commits_in, files_in, mark_of
from domain.values import Count, Title
from domain.wiki.receipt import RECEIPT
from projections.generated_docs import OWN_WORDS
from projections.graph.landmarks import KINDS

_FROM_MANY_FILES = ("doc", *KINDS.values())
_WORDED = ("doc", "incident")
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


class Plan:
    """It is made before the lock is taken, and under it extended to what has happened since."""

    def __init__(self, workspace: Reading, request: Erase) -> None:
        self.banned: set[Hash] = set()
        self.derived: set[Hash] = set()
        """These may come about again from other text, so they are freed and not banned."""
        self.kept: set[Hash] = set()
        self.found_in: dict[str, None] = {}
        """The streams, and the files of repositories, that hold what is banned."""
        self._workspace = workspace
        self._request = request
        self._present: dict[str, Hash] = {}
        self._incidents: set[str] = set()
        self._source_paths: set[bytes] = set()
        self._words: set[str] = set()
        self._paths: dict[Hash, set[str]] = {}
        self._trees = inventory.MapTrees(workspace.blobs)
        self._chunks: set[Hash] = set()
        self._followed: set[Hash] = set()
        if request.containing:
            self.banned.update(_holding(workspace, request.containing))

    def extend(self, after: int, until: int) -> None:
        workspace = self._workspace
        for step in (self._find_named, self._follow_documents, self._follow_deliveries):
            for recorded in inventory.events_in(workspace.services, workspace.scope, after, until):
                step(recorded)
            self._follow_parents()

    def emptied(self) -> tuple[str, ...]:
        return tuple(sorted(name for name, body in self._present.items() if body in self.banned))

    def _find_named(self, recorded: Recorded[Any]) -> None:
        request = self._request
        match event := recorded.event:
            case Saved():
                self._present[recorded.stream] = event.body
                self.kept.update(inventory.blobs_named(event))
                is_named = recorded.stream == request.entity
                if is_named and request.version in (None, recorded.version):
                    self.banned.update(inventory.blobs_named(event))
            case Removed():
                del self._present[recorded.stream]
            case MapRecorded(name) if name == request.repository:
                for file in self._trees.walk(event.version):
                    if file.path == request.path:
                        self.banned.update(inventory.blobs_of(file))
            case MapRecorded() if request.containing:
                self._find_names(event, request.containing)
            case SelectionRecorded() | Searched() if request.path:
                self._find_shown(event.choice)

    def _find_shown(self, choice: Hash) -> None:
        """A pack keeps the text that it showed, even when no map lists that file any more."""
        file = self._request.repository, self._request.path
        with suppress(Erased):
            for item in from_blob(self._workspace.blobs, choice, Choice).items:
                if item.blob and (item.repository, item.path) == file and item.kind not in _WORDED:
                    self.banned.add(item.blob)

    def _find_names(self, recorded: MapRecorded, text: str) -> None:
        """Paths and subjects lie in chunks. Only the name is banned.

        Its chunk is freed, and so are the files that nothing else leads to: left behind, they
        would be out of reach of a later erasure by path or by age.
        """
        if recorded.version in self.banned:
            raise Conflict("That text is in a map's own listing, which holds only hashes.")
        blobs = self._workspace.blobs
        with suppress(Erased):
            root = from_blob(blobs, recorded.version, MapVersion)
            for chunk in set(root.files) - self._chunks:
                self._chunks.add(chunk)
                side = self.derived if chunk in self.banned else self.kept
                side.update(*map(inventory.blobs_of, files_in(blobs, [chunk])))
            files, history = (
                list(self.banned.intersection(one)) for one in (root.files, root.history)
            )
            names = [file.path for file in files_in(blobs, files)]
            names += (
                name for one in commits_in(blobs, history) for name in (one.subject, *one.files)
            )
            self.derived.update(files, history)
            self.banned.difference_update(files, history)
            for name in (name for name in names if text in name):
                self.banned.add(mark_of(name))
                self.found_in[f"{recorded.repository}: a path or a commit's subject"] = None

    def _follow_parents(self) -> None:
        """The same text has facts of its own under each path, and from each release's parsers."""
        new, self._followed = self.banned - self._followed, set(self.banned)
        facts = self._workspace.blobs.children(new)
        self.banned.update(facts)
        for text in self._workspace.blobs.read(set(facts.values())).values():
            self._words.update(_words(text.decode(errors="replace")))

    def _follow_documents(self, recorded: Recorded[Any]) -> None:
        if isinstance(event := recorded.event, MapRecorded):
            for path in sorted(self._banned_paths(event.version)):
                self._source_paths.add(msgspec.json.encode(path))
                self.found_in[f"{event.repository}: {path}"] = None
        elif not self.banned.isdisjoint(inventory.blobs_named(event)):
            self.found_in[recorded.stream] = None
        if not isinstance(event, Saved):
            return
        if (document := event.document) and document.text in self.banned:
            self.banned.update(inventory.blobs_named(event))
            with suppress(Erased):
                facts = from_blob(self._workspace.blobs, document.facts or "", Facts)
                self._source_paths.add(msgspec.json.encode(facts.path or document.path))
        if event.body in self.banned:
            self._incidents.add(cite_node(None, recorded.stream))

    def _follow_deliveries(self, recorded: Recorded[Any]) -> None:
        event, blobs = recorded.event, self._workspace.blobs
        if isinstance(event, RECEIPT.saved):
            body = blobs.read([event.body]).get(event.body, b"")
            if any(path in body for path in self._source_paths):
                self.banned.add(event.body)
        elif isinstance(event, SelectionRecorded | Searched):
            with suppress(Erased):
                self._sort_out(event, from_blob(blobs, event.choice, Choice))

    def _sort_out(self, event: SelectionRecorded | Searched, choice: Choice) -> None:
        """A list of candidates has their names, and a pack's framing has those of its items."""
        pins = event.maps if isinstance(event, SelectionRecorded) else ()
        paths = {pin.repository: self._banned_paths(pin.version) for pin in pins}
        tainted = [one for one in choice.candidates if self._is_tainted(one, paths)]
        (self.derived if tainted else self.kept).add(event.choice)
        if isinstance(event, SelectionRecorded):
            (self.derived if any(one.form for one in tainted) else self.kept).add(event.framing)
        for item in choice.items:
            if item.blob and item.kind in _WORDED:
                (self.derived if item in tainted else self.kept).add(item.blob)
            elif item.blob and not tainted and event.choice not in self.banned:
                self.kept.add(item.blob)

    def _is_tainted(self, one: Candidate, paths: dict[str, set[str]]) -> bool:
        banned = paths.get(one.repository or "", set())
        if one.blob in self.banned or one.path in banned or one.citation in self._incidents:
            return True
        return bool(banned) and one.kind in _FROM_MANY_FILES and self._draws_on(one, banned)

    def _draws_on(self, one: Candidate, paths: set[str]) -> bool:
        """What Satchel put together does not say where a word is from, so any in common counts."""
        text = one.name
        if one.kind == "doc":
            section = self._workspace.blobs.read([one.blob or ""]).get(one.blob or "", b"")
            text = f"{one.name.partition(' of ')[2].partition(' ')[2]} {section.decode()}"
        names_it = any(name_of(path) in text for path in paths)
        return names_it or not self._words.isdisjoint(_words(text) - OWN_WORDS)

    def _banned_paths(self, version: Hash) -> set[str]:
        blobs = self._workspace.blobs
        if version not in self._paths:
            self._paths[version] = set()
            with suppress(Erased):
                for chunk in from_blob(blobs, version, MapVersion).files:
                    if chunk not in self._paths:
                        files = files_in(blobs, [chunk])
                        self._paths[chunk] = {one.path for one in files if one.text in self.banned}
                    self._paths[version] |= self._paths[chunk]
        return self._paths[version]


def _words(text: str) -> set[str]:
    return set(words.tokens(text.lower())) - words.STOP_WORDS


def _holding(workspace: Reading, text: str) -> Iterable[Hash]:
    """In a record of Satchel's own, only what people wrote counts, and not its field names."""
    spellings = text.encode(), msgspec.json.encode(text)[1:-1]
    found, in_names_only, texts = set(), set(), set()
    for hash, parent, data in workspace.blobs.scan():
        texts.add(parent)
        if data and any(spelling in data for spelling in spellings):
            found.add(hash)
            with suppress(msgspec.DecodeError, RecursionError):
                if not any(text in one for one in _written(msgspec.json.decode(data))):
                    in_names_only.add(hash)
    return found - (in_names_only - texts)


def _written(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _written([*value.values(), *_keys(value.get("fields"))])
    elif isinstance(value, list):
        for item in value:
            yield from _written(item)


def _keys(fields: object) -> Iterable[str]:
    return fields if isinstance(fields, dict) else ()
