"""What one participant of a run was given to read."""

import datetime
from typing import Literal, assert_never, cast

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace
from rpds import HashTrieMap, HashTrieSet

from domain.errors import Conflict
from domain.identity import Hash
from domain.log.envelope import Decider, Event, Recorded
from domain.packs.candidate import Candidate
from domain.packs.query import ChangedFile, Occasion
from domain.runs.events import Given, MapPin
from domain.runs.watch import Change

Order = Literal["rule", "model", "model_failed", "baseline"]
"""Who ranked a pack. A failed model leaves rule order, and a baseline pack has no map."""


class Turn(Struct, frozen=True):
    """What stands in place of the card's text, in a pack for an editor's session."""

    prompts: tuple[Hash, ...] = ()
    """The earlier ones that it follows up, and last its own."""
    edits: tuple[Hash, ...] = ()
    """The paths of the session's latest edits."""
    outdated: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


class Choice(Struct, frozen=True):
    """The body of a selection: references, scores and reasons, and no source text."""

    candidates: tuple[Candidate, ...]
    paths: tuple[str, ...] = ()
    """The paths that the caller named."""
    matched: dict[str, int] | UnsetType = UNSET
    """Of a search, the line that matched in each result, by its citation."""
    changes: tuple[ChangedFile, ...] | UnsetType = UNSET
    """The changes that the caller gave, in the files that the maps have."""
    confidence: float | UnsetType = UNSET
    occasion: Occasion | UnsetType = UNSET
    has_notes: bool | UnsetType = UNSET
    """Whether approved memory led it, as it does where there is no brief."""
    turn: Turn | UnsetType = UNSET

    @property
    def items(self) -> tuple[Candidate, ...]:
        return tuple(candidate for candidate in self.candidates if candidate.form)


class SelectionRecorded(Event, frozen=True, tag="selection.recorded.v1"):
    id: str
    run: str
    agent: str
    role: str
    pack_hash: Hash
    size_bytes: int
    budget_bytes: int
    included: dict[str, int]
    omitted: dict[str, int]
    withheld: int
    choice: Hash
    framing: Hash
    rule: int
    read_position: int
    """With the date, the maps and the choice's paths, all it takes to compute the pack again."""
    date: datetime.date
    maps: tuple[MapPin, ...]
    given: Given
    whole_bytes: int
    """The size of the files and sources that it drew on."""
    order: Order = "rule"


class SelectionImported(Event, frozen=True, tag="selection.imported.v1"):
    """A pack that another system made. It has only what that system knew."""

    id: str
    run: str
    agent: str | None
    role: str | None
    pack_hash: Hash | None
    text: Hash


class SelectionDeleted(Event, frozen=True, tag="selection.deleted.v1"):
    id: str


SelectionEvent = SelectionRecorded | SelectionImported | SelectionDeleted


class History(Struct, frozen=True):
    revisions: int = 0
    latest: Recorded[SelectionRecorded] | None = None
    deleted: "HashTrieSet[str]" = HashTrieSet()
    positions: "HashTrieMap[Hash, int]" = HashTrieMap()
    """Where each block was last recorded."""


class Overtaken(Conflict):
    def __init__(self) -> None:
        super().__init__("A newer pack was recorded, or a text erased, meanwhile. Ask again.")


def evolve(history: History, recorded: Recorded[SelectionEvent]) -> History:
    match event := recorded.event:
        case SelectionRecorded():
            return History(
                revisions=history.revisions + 1,
                latest=cast("Recorded[SelectionRecorded]", recorded),
                deleted=history.deleted,
                positions=history.positions.insert(event.pack_hash, recorded.position),
            )
        case SelectionImported():
            return history
        case SelectionDeleted():
            return replace(history, deleted=history.deleted.insert(event.id))
        case _:
            assert_never(event)


HISTORY = Decider(History(), evolve)


def stream(run: str, agent: str, role: str) -> str:
    return f"selection/{run}/{agent}/{role}"


def stream_of(selection: SelectionRecorded | SelectionImported) -> str:
    """An imported pack goes in a stream of its run's, outside any participant's history."""
    if isinstance(selection, SelectionImported):
        return f"selection/{selection.run}"
    return stream(selection.run, selection.agent, selection.role)


def record(
    history: History, selection: SelectionRecorded, *, is_lost: bool = False
) -> list[SelectionRecorded]:
    """Append a revision, unless the latest one holds this block and can still show it."""
    if history.latest is None:
        return [selection]
    latest = history.latest.event
    if selection.pack_hash == latest.pack_hash and not (is_lost or latest.id in history.deleted):
        return []
    if selection.read_position < latest.read_position:
        raise Overtaken
    return [selection]


def delete(history: History, id: str) -> list[SelectionDeleted]:
    return [] if id in history.deleted else [SelectionDeleted(id)]
