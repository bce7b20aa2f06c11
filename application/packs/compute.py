"""Gathering what the pack rule needs, and running it. Nothing here is recorded."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from application.packs.activity import activity, open_incidents
from application.packs.governing import governing, pages_for
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.entities.card import COMMENT, WORK_ORDER, texts_of
from domain.knowledge.shortlist import Shortlist
from domain.packs import rule
from domain.packs.comments import read_with_comments
from domain.packs.corpus import Shape
from domain.packs.leaders.question import question_in
from domain.packs.leaders.review import is_review
from domain.packs.query import ChangedFile, Query
from domain.packs.rule import Draft
from domain.packs.task import Task
from domain.runs import brief
from domain.runs.events import MapPin
from domain.runs.run import Run
from domain.runs.selection import Order
from projections.packs.corpus import IndexedCorpus
from projections.sql.catalog import Filter

PAGES_FOR_CHANGED_FILES = 50
"""How many of the changed files count in choosing the governing pages."""


@dataclass(frozen=True, kw_only=True)
class PackInputs:
    """Everything that a pack depends on. Each part is read once, when it is first needed."""

    config: RunConfig
    agent: str
    maps: tuple[MapPin, ...]
    today: date
    paths: tuple[str, ...]
    changes: tuple[ChangedFile, ...]
    budget_bytes: int
    order: Order
    model_choice: tuple[str, ...]
    """The citations that a model put first."""

    @cached_property
    def readable(self) -> Readable:
        has_map = self.order != "baseline"
        return Readable(self.config, self.agent, self.maps, today=self.today, has_map=has_map)

    @cached_property
    def corpus(self) -> IndexedCorpus:
        return self.readable.corpus()

    @cached_property
    def task_text(self) -> str:
        return f"{self.config.card.title}\n{self._description}"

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
        return Query(
            task=self._task(),
            today=self.today,
            paths=self.paths,
            activity=activity(self.config, self.today),
            incidents=list(open_incidents(self.config.session, self.today, self.corpus.generate)),
            pages=governing(knowledge, self.pages),
            withdrawn=knowledge.withdrawn,
            model_choice=self.model_choice,
            changes=self.mapped_changes,
            question=question_in(self.config.card.title),
        )

    def _task(self) -> Task:
        """The words of "review my branch" would only match by accident, and are left out."""
        config, session = self.config, self.config.session
        latest = session.entries(COMMENT, Filter(config.card_id))[-brief.COMMENTS :]
        comments = [comment.text for _, comment in session.bodies(COMMENT, latest)]
        words = ("", "") if is_review(self.task_text) else (config.card.title, self._description)
        return read_with_comments(self.corpus, *words, comments)

    @cached_property
    def _description(self) -> str:
        """All of the card's text but its title, followed by its work order's."""
        card = self.config.card
        order = self.config.session.find(WORK_ORDER, card.work_order)
        return "\n".join([*texts_of(card), *((order.title, order.description) if order else ())])


def compute(inputs: PackInputs) -> Draft:
    """The same inputs always give the same draft."""
    return rule.pack(inputs.corpus, inputs.query, inputs.budget_bytes, inputs.corpus.lines)


def model_choice(run: Run, order: Order) -> tuple[str, ...]:
    """The citations that lead a pack of this run in the given order."""
    return run.reranked.chosen if run.reranked and order == "model" else ()
