"""Assembling a participant's brief."""

from typing import Any, TypeVar

from msgspec import Struct

from application.context import Context
from application.packing import task_of
from application.participants import run_of
from application.records import Pack
from application.selections import Draft, Select, until_not_overtaken
from application.setting import Setting
from application.workspace import writing
from domain import brief, memory, notes, run
from domain.card import ARTIFACT, CARD, COMMENT, WORK_ORDER
from domain.configuration import SKILL, STATION, WORKER
from domain.entity import Kind
from domain.identity import Hash, digest
from domain.run_events import Briefed, Revision
from projections.catalog import Entry, Filter

T = TypeVar("T", bound=Struct)


class Brief(Struct, frozen=True):
    text: str
    hash: Hash
    position: int
    held: tuple[Revision, ...]
    pack: Pack
    omitted_notes: int = 0
    """The approved notes in scope for which it had no room."""


def make_brief(context: Context, request: Select) -> Brief:
    """Write a participant's brief, with its pack. The same brief again records nothing."""

    def attempt() -> Brief:
        draft = Draft.compute(context, request)
        agent, role = draft.selection.agent, draft.selection.role
        gathering = _Gathering(draft.setting)
        contents = gathering.contents(agent)
        text = brief.write(contents, draft.computed.block)
        held = tuple(sorted({*gathering.held, *draft.selection.given.sources}))
        fingerprint = draft.setting.station_fingerprint()
        with writing(context, request) as workspace:
            pack = draft.record(context, workspace)
            briefed = Briefed(
                agent=agent,
                role=role,
                hash=digest(text.encode()),
                selection=pack.selection,
                held=held,
                station_fingerprint=fingerprint,
                requirements_hash=draft.setting.requirements_hash(),
                omitted_notes=contents.omitted_notes,
            )
            if run_of(context, workspace, request.run).briefs.get((agent, role)) != briefed:
                workspace.append(run.stream(request.run), [briefed])
        return Brief(text, briefed.hash, workspace.position, held, pack, briefed.omitted_notes)

    return until_not_overtaken(attempt)


class _Gathering:
    """Reads what a brief holds, and notes the revision of each thing that it reads."""

    def __init__(self, setting: Setting) -> None:
        self.held: list[Revision] = []
        self._setting = setting
        self._workspace = setting.workspace

    def contents(self, agent: str) -> brief.Contents:
        setting, workspace = self._setting, self._workspace
        self.held += [workspace.revision(CARD, setting.card_id)]
        self.held += [workspace.revision(STATION, setting.station_id)]
        worker = self._one(WORKER, setting.worker_of(agent))
        comments = workspace.entries(COMMENT, Filter(setting.card_id))
        latest = self._many(COMMENT, comments[-brief.COMMENTS :])
        made = workspace.entries(ARTIFACT, Filter(setting.card_id))
        artifacts = self._many(ARTIFACT, made[-brief.ARTIFACTS :])
        chosen, omitted_notes = self._notes()
        links = setting.card.links
        return brief.Contents(
            card_id=setting.card_id,
            card=setting.card,
            station=setting.station,
            skill=self._one(SKILL, worker.skill if worker else None),
            work_order=self._one(WORK_ORDER, setting.card.work_order),
            comments=[brief.Remark(self._author(entry), comment.text) for entry, comment in latest],
            older_comments=len(comments) - len(latest),
            links=[(link, self._one(CARD, link.card)) for link in links[: brief.LINKED_CARDS]],
            further_links=links[brief.LINKED_CARDS :],
            memory=chosen,
            omitted_notes=omitted_notes,
            artifacts=[artifact for _, artifact in artifacts],
            older_artifacts=len(made) - len(artifacts),
        )

    def _notes(self) -> tuple[list[memory.Memory], int]:
        """The approved notes that the brief holds, and how many more are in scope."""
        setting, workspace = self._setting, self._workspace
        streams = (memory.stream(*scope) for scope in setting.memory_scopes)
        ids = [id for stream in streams for id in workspace.load(memory.IN_FORCE, stream)]
        entries = workspace.entries(memory.MEMORY, Filter(category="approved")) if ids else []
        approved = {entry.id: entry for entry in entries}
        in_scope = workspace.bodies(memory.MEMORY, [approved[id] for id in ids if id in approved])
        indexes = notes.choose([note for _, note in in_scope], "\n".join(task_of(setting)))
        chosen = [in_scope[index] for index in indexes]
        self.held += [Revision(memory.MEMORY.name, one.id, one.version) for one, _ in chosen]
        return [note for _, note in chosen], len(in_scope) - len(chosen)

    def _author(self, comment: Entry) -> str:
        saved = self._workspace.saved(COMMENT, comment.id) if comment.version > 1 else None
        is_anothers = saved and saved.actor != comment.author
        return (
            f"{comment.author}, edited by {saved.actor}"
            if saved and is_anothers
            else comment.author
        )

    def _one(self, kind: Kind[T], id: str | None) -> T | None:
        entity = self._workspace.find(kind, id)
        if id and entity:
            self.held.append(self._workspace.revision(kind, id))
        return entity

    def _many(self, kind: Kind[Any], entries: list[Entry]) -> list[tuple[Entry, Any]]:
        found = self._workspace.bodies(kind, entries)
        self.held += [Revision(kind.name, entry.id, entry.version) for entry, _ in found]
        return found
