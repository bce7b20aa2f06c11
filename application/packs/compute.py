"""Gathering what the pack rule needs, and running it. Nothing here is recorded."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from application.packs.activity import activity, open_incidents
from application.packs.governing import governing, pages_for
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.entities.card import WORK_ORDER, texts_of
from domain.knowledge.shortlist import Shortlist
from domain.packs import rule
from domain.packs.query import Query
from domain.packs.rule import Draft
from domain.packs.task import read_task
from domain.runs.events import MapPin
from domain.runs.run import Run
from domain.runs.selection import Order
from projections.packs.corpus import IndexedCorpus


@dataclass(frozen=True, kw_only=True)
class PackInputs:
    """Everything that a pack depends on. Each part is read once, when it is first needed."""

    config: RunConfig
    agent: str
    maps: tuple[MapPin, ...]
    today: date
    paths: tuple[str, ...]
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
        return pages_for(self.readable.knowledge, self.task_text, self.paths)

    @cached_property
    def query(self) -> Query:
        knowledge = self.readable.knowledge
        return Query(
            task=read_task(self.config.card.title, self._description),
            today=self.today,
            paths=self.paths,
            activity=activity(self.config, self.today),
            incidents=list(open_incidents(self.config.session, self.today, self.corpus.generate)),
            pages=governing(knowledge, self.pages),
            withdrawn=knowledge.withdrawn,
            model_choice=self.model_choice,
        )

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
