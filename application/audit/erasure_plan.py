"""Following what an erasure names to all that was derived from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from application.audit.erased_files import ErasedFiles
from application.audit.erasure_steps import Plan, Step
from application.audit.erasure_targets import GENERATED_KINDS, Erase, NamedTargets, TextTargets
from application.core import log_walk
from application.core.session import Reading
from domain.audit.erased_text import ErasedText
from domain.entities.kind import Saved
from domain.errors import Erased
from domain.identity import Hash
from domain.knowledge.receipt import RECEIPT
from domain.log.blob import from_blob, to_blob
from domain.log.envelope import Recorded
from domain.maps.facts import Facts
from domain.maps.version import File, MapRecorded, MapVersion, files_in
from domain.packs.block import Framing
from domain.packs.candidate import Candidate, cite_node
from domain.runs.events import Searched
from domain.runs.selection import Choice, SelectionRecorded
from projections.core.documents import documents
from projections.packs.subjects import dangling_edges


class ErasurePlan(Plan):
    """Derived blobs are removed first: once the named text is gone, they cannot be found."""

    def __init__(self, session: Reading, request: Erase) -> None:
        super().__init__(session)
        self.found_in: dict[str, None] = {}
        """The streams, and the files of repositories, that hold what is banned."""
        self._blobs = session.blobs
        self._text = ErasedText(request.containing) if request.containing else None
        self._targets = (
            TextTargets(session, self._text) if self._text else NamedTargets(session, request)
        )
        self._banned: set[Hash] = set()
        self._planned: set[Hash] = set()
        self._facts: defaultdict[Hash, set[Hash]] = defaultdict(set)
        self._paths: dict[Hash, set[str]] = {}
        """The paths of the banned files in each version and chunk."""
        self._citations: set[str] = set()
        self._page_paths: set[str] = set()
        self._files = ErasedFiles()

    def read(self, after: int, until: int) -> None:
        def each_event(note: Callable[[Recorded[Any]], None]) -> None:
            for recorded in self.session.all_events(after=after, until=until):
                note(recorded)

        found: set[Hash] = set()
        each_event(lambda recorded: found.update(self._targets.blobs_in(recorded)))
        if isinstance(self._targets, TextTargets):
            found.update(self._targets.unreferenced())
            self._add_renamings(self._targets)
        self._ban(found)
        if not after:  # this looks at every blob, for the facts that no version lists
            for facts, text in self._blobs.children(found).items():
                self._facts[text].add(facts)
        each_event(self._follow_documents)
        each_event(self._follow_deliveries)
        for hash in found:
            self._erase([hash])

    def _add_renamings(self, targets: TextTargets) -> None:
        self.kept.update(targets.listed)
        for repository, step in targets.renamings:
            self.steps.append(step)
            self.found_in[f"{repository}: a path or a commit's subject"] = None
        targets.listed.clear()
        targets.renamings.clear()

    def _ban(self, hashes: Iterable[Hash]) -> None:
        self._banned.update(hashes := set(hashes))
        self.kept.update(hashes)  # they are erased instead

    def _erase(self, hashes: Iterable[Hash], bodies: dict[Hash, str] | None = None) -> None:
        """Erase texts with all their facts: one set for each path and each parser version."""
        due = {one for hash in hashes for one in (hash, *self._facts.get(hash, ()))} - self._planned
        if due:
            self._ban(due)
            self._planned.update(due)
            self.steps.append(Step(erase=due, bodies=bodies or {}))

    def _follow_documents(self, recorded: Recorded[Any]) -> None:
        event = recorded.event
        if isinstance(event, MapRecorded):
            for path in sorted(self._banned_paths(event.version)):
                self._page_paths.add(path)
                if not self._holds(path):
                    self.found_in[f"{event.repository}: {path}"] = None
            return
        named = log_walk.blobs_named(event)
        if isinstance(event, Saved):
            self.kept.update(named)
            if event.document and event.document.text in self._banned:
                self._ban(named)
                self._note_document(event.document)
        if banned := self._banned.intersection(named):
            self.found_in[recorded.stream] = None
            if isinstance(event, Saved) and event.body in banned:
                self._citations.add(cite_node(None, recorded.stream))
                self._erase(banned, {event.body: recorded.stream})

    def _note_document(self, document: File) -> None:
        self._citations.add(cite_node(None, document.path))
        with suppress(Erased):
            facts = from_blob(self._blobs, document.facts or "", Facts)
            self._page_paths.add(facts.path or document.path)

    def _banned_paths(self, version: Hash) -> set[str]:
        if version not in self._paths:
            self._paths[version] = set()
            with suppress(Erased):
                for chunk in from_blob(self._blobs, version, MapVersion).files:
                    if chunk not in self._paths:
                        files = files_in(self._blobs, [chunk])
                        banned = [one for one in files if one.text in self._banned]
                        self._paths[chunk] = set(map(self._erase_file, banned))
                    self._paths[version] |= self._paths[chunk]
        return self._paths[version]

    def _erase_file(self, file: File) -> str:
        for _, text, facts in documents(self._blobs, [file]):
            self._files.add(file.path, text, facts)
        self._erase(log_walk.blobs_of(file))
        return file.path

    def _follow_deliveries(self, recorded: Recorded[Any]) -> None:
        event = recorded.event
        with suppress(Erased):
            if isinstance(event, RECEIPT.saved) and self._is_in_receipt(event.body):
                self.steps.appendleft(
                    Step(erase={event.body}, bodies={event.body: recorded.stream})
                )
            elif isinstance(event, SelectionRecorded | Searched):
                self._plan_delivery(event, from_blob(self._blobs, event.choice, Choice))

    def _is_in_receipt(self, body: Hash) -> bool:
        """A receipt quotes the pages that it selected, and only names those that it excluded."""
        if body in self._banned or not self._page_paths:
            return False
        manifest = from_blob(self._blobs, body, RECEIPT.body).value.manifest
        paths = {page.path for page in manifest.selected}
        if not self._text:
            paths.update(page.path for page in manifest.excluded)
        return not paths.isdisjoint(self._page_paths)

    def _plan_delivery(self, event: SelectionRecorded | Searched, choice: Choice) -> None:
        """Free a pack that showed erased text. One that only ranked it loses those candidates."""
        pins = event.maps if isinstance(event, SelectionRecorded) else ()
        framing = [event.framing] if isinstance(event, SelectionRecorded) else []
        paths = {pin.repository: self._banned_paths(pin.version) for pin in pins}
        affected = self._affected(choice.candidates, paths)
        generated = {
            item.blob for item in choice.items if item.blob and item.kind in GENERATED_KINDS
        }
        if any(one.form for one in affected) or self._is_in_framing(framing):
            self._planned.update(holding := generated & self._banned)  # these are freed after all
            self.kept.difference_update(holding)
            self.steps.appendleft(Step(free={event.choice, *framing, *generated}))
            return
        self.kept.update((event.choice, *framing, *(one.blob or "" for one in choice.items)))
        named = set(filter(self._holds, choice.paths)) | {
            one.path
            for one in choice.changes or ()
            if self._holds(one.path) or one.path in paths.get(one.repository, ())
        }
        if named or affected:
            edit = partial(_without, {one.citation for one in affected}, named)
            self.steps.appendleft(Step(edits=[(event.choice, edit)]))

    def _is_in_framing(self, hashes: list[Hash]) -> bool:
        bodies = self._blobs.read(hashes).values() if self._text else ()
        return any(self._holds(msgspec.json.decode(body, type=Framing)) for body in bodies)

    def _affected(
        self, candidates: Sequence[Candidate], paths: dict[str, set[str]]
    ) -> list[Candidate]:
        """The candidates that draw on what is erased, and the edges that name those."""
        affected: list[Candidate] = []
        others: list[Candidate] = []
        for one in candidates:
            (affected if self._is_affected(one, paths) else others).append(one)
        if not affected or any(one.form for one in affected):  # none goes, or the whole pack does
            return affected
        dangling = dangling_edges(others)
        return affected + [one for one in others if one.citation in dangling]

    def _is_affected(self, one: Candidate, paths: dict[str, set[str]]) -> bool:
        banned = paths.get(one.repository or "", set())
        if one.blob in self._banned or one.path in banned or one.citation in self._citations:
            return True
        return self._holds(one) or (bool(banned) and self._draws_on(one, banned))

    def _draws_on(self, one: Candidate, paths: Set[str]) -> bool:
        """A generated section's text was stored only if the pack showed it."""
        shown = self._blobs.read([one.blob]) if one.kind == "doc" and one.form and one.blob else {}
        return self._files.are_named_in(one) or any(
            self._files.are_quoted_in(one, section.decode(), paths) for section in shown.values()
        )

    def _holds(self, value: object) -> bool:
        return self._text is not None and self._text.is_in(value)


def _without(citations: Set[str], paths: Set[str], body: bytes) -> bytes:
    choice = msgspec.json.decode(body, type=Choice)
    left = replace(
        choice,
        candidates=tuple(
            one for one in choice.candidates if one.form or one.citation not in citations
        ),
        paths=tuple(path for path in choice.paths if path not in paths),
        changes=tuple(one for one in choice.changes or () if one.path not in paths) or UNSET,
    )
    return to_blob(left).data
