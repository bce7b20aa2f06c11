"""Everything that a pack depends on, besides the corpus and the budget."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta
from rpds import HashTrieMap

from domain.identity import Id
from domain.packs.candidate import Subject
from domain.packs.corpus import Address
from domain.packs.earlier import Portions
from domain.packs.task import Task
from domain.text.paths import Purpose
from domain.values import Value

Line = Annotated[int, Meta(ge=1, lt=2**31)]
Occasion = Literal["task", "more", "prompt", "change"]
"""Why a pack is made: it was asked for, or what an earlier one left out was; an editor's user
wrote a prompt; or pages and notes have changed under a session, and they are all that it holds."""


class ChangedFile(Value, frozen=True):
    """How a file differs from an earlier commit. Its lines are those of the map that is read."""

    repository: Id
    path: str
    lines: tuple[tuple[Line, Line], ...] = ()
    """The first and last of each run of new or altered lines."""
    removed_before: tuple[Line, ...] = ()
    """The lines above which something was removed."""

    def __post_init__(self) -> None:
        if any(last < first for first, last in self.lines):
            raise ValueError("A run of `lines` ends before it starts")

    @property
    def address(self) -> Address:
        return Address(self.repository, self.path)


class Activity(NamedTuple):
    """The files of pull requests."""

    worked_on: Collection[Address] = ()
    """For this card, or another in its work order."""
    recent: Collection[Address] = ()
    troubled: Collection[Address] = ()
    """For a card that went on to have a production issue or a revert."""


class OpenIncident(NamedTuple):
    subject: Subject
    component: str
    severity: int
    """From 1, the worst, to 5."""


class Governing(NamedTuple):
    """A page that the manifest selects, or an approved note."""

    forms: Sequence[Subject]
    """The whole of it, then the passage that can stand for it."""
    reason: str
    notes: Sequence[str] = ()
    """Its exceptions and its provenance, which that passage would leave out."""


class Question(NamedTuple):
    """How one thing leads to another, in the asker's words."""

    start: str
    end: str
    subject: str = ""
    """What travels between them, if that is said."""


class Query(NamedTuple):
    task: Task
    today: date
    paths: Sequence[str] = ()
    activity: Activity = Activity()
    incidents: Sequence[OpenIncident] = ()
    pages: Sequence[Governing] = ()
    withdrawn: Collection[Address] = ()
    """Pages that are no longer current."""
    model_choice: Sequence[str] = ()
    """The citations that a model put first."""
    changes: Sequence[ChangedFile] = ()
    question: Question | None = None
    notes: Sequence[Governing] = ()
    given: Portions = HashTrieMap()
    """What the reader has already."""
    outdated: Collection[str] = ()
    """The `path_mark` of each file that has changed since it was mapped."""
    occasion: Occasion = "task"
    sought: Purpose | None = None
    """Tests or prose, if a follow-up asks for those that belong with the task before it."""
