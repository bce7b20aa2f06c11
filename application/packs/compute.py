"""Gathering what the pack rule needs, and running it. Nothing here is recorded."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from rpds import HashTrieMap

from application.packs import news, notes, turns
from application.packs.activity import activity, open_incidents
from application.packs.governing import governing, pages_for
from application.packs.stored import given_for_task
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.entities.card import COMMENT, WORK_ORDER, texts_of
from domain.knowledge.shortlist import Shortlist
from domain.packs import rule
from domain.packs.comments import read_with_comments
from domain.packs.corpus import Address, Shape
from domain.packs.earlier import Earlier, Portions
from domain.packs.leaders.question import question_in
from domain.packs.leaders.review import is_review
from domain.packs.query import Activity, ChangedFile, Governing, Occasion, Query
from domain.packs.rule import Draft
from domain.packs.task import Task
from domain.runs import brief, selection
from domain.runs.events import MapPin
from domain.runs.notes import ranked
from domain.runs.run import Run
from domain.runs.selection import Order, Turn
from domain.sessions.session import SESSION
from domain.sessions.session import stream as session_stream
from projections.packs.corpus import IndexedCorpus
from projections.sql.catalog import Filter

PAGES_FOR_CHANGED_FILES = 50
"""How many of the changed files count in choosing the governing pages."""


@dataclass(frozen=True, kw_only=True)
class PackInputs:
    """Everything that a pack depends on. Each part is read once, when it is first needed."""

    config: RunConfig
    run: Run
    agent: str
    role: str
    maps: tuple[MapPin, ...]
    today: date
    paths: tuple[str, ...]
    changes: tuple[ChangedFile, ...]
    budget_bytes: int
    order: Order
    model_choice: tuple[str, ...]
    """The citations that a model put first."""
    occasion: Occasion = "task"
    has_notes: bool = False
    turn: Turn | None = None

    @cached_property
    def readable(self) -> Readable:
        has_map = self.order != "baseline"
        return Readable(self.config, self.agent, self.maps, today=self.today, has_map=has_map)

    @cached_property
    def corpus(self) -> IndexedCorpus:
        return self.readable.corpus()

    @cached_property
    def task_text(self) -> str:
        return f"{self._wording.title}\n{self._wording.description}"

    @cached_property
    def pages(self) -> Shortlist:
        changed = (one.path for one in self.mapped_changes[:PAGES_FOR_CHANGED_FILES])
        return pages_for(self.readable.knowledge, self.task_text, (*self.paths, *changed))

    @cached_property
    def mapped_changes(self) -> tuple[ChangedFile, ...]:
        """Only these are used and recorded, so no name that a map leaves out is ever stored."""
        shapes, locate = self.corpus.nodes.shape, self.corpus.locate
        return tuple(one for one in self.changes if Shape.FILE in shapes[locate([one.address])])

    @cached_property
    def query(self) -> Query:
        knowledge = self.readable.knowledge
        pages = governing(knowledge, self.pages)
        if self.turn and self.turn.changes:
            session = self.config.session
            pages = list(
                news.changed_pages(session, knowledge, self.turn.changes, self.budget_bytes)
            )
        return Query(
            task=self._task(),
            today=self.today,
            paths=self.paths,
            activity=self._activity(),
            incidents=list(open_incidents(self.config.session, self.today, self.corpus.generate)),
            pages=pages,
            withdrawn=knowledge.withdrawn,
            model_choice=self.model_choice,
            changes=self.mapped_changes,
            question=question_in(self._wording.title),
            notes=self.notes,
            given=self._given,
            outdated=frozenset(self.turn.outdated if self.turn else ()),
            occasion=self.occasion,
            sought=self._wording.sought,
        )

    @cached_property
    def notes(self) -> list[Governing]:
        """Those that the reader has are left out here, so that the next ones get their room."""
        approved = notes.in_scope(self.config) if self.has_notes else []
        if self.turn and self.turn.changes:
            changed = set(map(news.note_of, self.turn.changes))
            approved = [(entry, note) for entry, note in approved if entry.id in changed]
        order = ranked([note for _, note in approved], self.task_text) if approved else []
        every = (
            notes.as_governing(approved[at][0].id, approved[at][1], self.corpus.generate)
            for at in order
        )
        earlier = Earlier(self._given, self.corpus.lines)
        return [one for one in every if not earlier.has_whole(one.forms[0])]

    @cached_property
    def _given(self) -> Portions:
        session = self.config.session
        if self.turn and self.run.start.session and self.occasion != "change":
            state = session.load(SESSION, session_stream(self.run.start.session))
            return state.agent(self.agent).given
        if self.occasion == "more":
            return given_for_task(session, selection.stream(self.run.id, self.agent, self.role))
        return HashTrieMap()

    def _activity(self) -> Activity:
        """A follow-up is likely to be about what the session has just edited."""
        found = activity(self.config, self.today)
        if self.turn and self.turn.edits:
            paths = turns.edited_paths(self.config.session, self.turn)
            edited = {Address(pin.repository, path) for pin in self.maps for path in paths}
            if len(self.turn.prompts) > 1:
                return found._replace(worked_on={*found.worked_on, *edited})
            return found._replace(recent={*found.recent, *edited})
        return found

    def _task(self) -> Task:
        """The words of "review my branch" would only match by accident, and are left out."""
        config, session = self.config, self.config.session
        latest = session.entries(COMMENT, Filter(config.card_id))[-brief.COMMENTS :]
        comments = [comment.text for _, comment in session.bodies(COMMENT, latest)]
        words = ("", "") if is_review(self.task_text) else self._wording[:2]
        return read_with_comments(self.corpus, *words, comments)

    @cached_property
    def _wording(self) -> turns.Wording:
        config = self.config
        return turns.wording_of(config.session, self.turn) if self.turn else wording_of(config)


def wording_of(config: RunConfig) -> turns.Wording:
    """The card's text, followed by its work order's."""
    order = config.session.find(WORK_ORDER, config.card.work_order)
    of_order = (order.title, order.description) if order else ()
    return turns.Wording(config.card.title, "\n".join([*texts_of(config.card), *of_order]))


def compute(inputs: PackInputs) -> Draft:
    """The same inputs always give the same draft."""
    return rule.pack(inputs.corpus, inputs.query, inputs.budget_bytes, inputs.corpus.lines)


def model_choice(run: Run, order: Order) -> tuple[str, ...]:
    """The citations that lead a pack of this run in the given order."""
    return run.reranked.chosen if run.reranked and order == "model" else ()
