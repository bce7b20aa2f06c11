"""Gathering what the pack rule needs. The same setting and recipe always give the same pack."""

from dataclasses import dataclass, replace
from datetime import date

from application.packs.activity import activity, open_incidents
from application.packs.governing import governing
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.entities.card import WORK_ORDER, texts_of
from domain.log.blob import Blob, to_blob
from domain.packs import rule
from domain.packs.query import Query
from domain.packs.task import read_task
from domain.runs.events import MapPin
from domain.runs.run import Run
from domain.runs.selection import Choice, Order
from projections.packs.corpus import IndexedCorpus


@dataclass(frozen=True)
class Recipe:
    agent: str
    maps: tuple[MapPin, ...]
    today: date
    paths: tuple[str, ...]
    budget_bytes: int
    order: Order = "rule"
    lead: tuple[str, ...] = ()
    """The citations that a model put first."""

    def ordered(self, order: Order, run: Run) -> "Recipe":
        lead = run.reranked.chosen if run.reranked and order == "model" else ()
        return replace(self, order=order, lead=lead)


@dataclass(frozen=True)
class Computed:
    packed: rule.Packed
    choice: Choice
    readable: Readable
    corpus: IndexedCorpus
    query: Query

    @property
    def block(self) -> str:
        return self.packed.block

    def blobs(self) -> list[Blob]:
        """The choice, the framing, and the texts that Satchel wrote."""
        generated = self.corpus.generated(self.choice.items)
        return [to_blob(self.choice), to_blob(self.packed.framing), *generated]

    def whole_bytes(self) -> int:
        """The size of the files and sources that the items are from."""
        texts = {item.blob for item in self.choice.items if item.blob and item.shown}
        return sum(len("\n".join(self.corpus.lines(text)).encode()) for text in texts)


def compute(run_config: RunConfig, recipe: Recipe) -> Computed:
    today, paths = recipe.today, recipe.paths
    readable = Readable(run_config, recipe.agent, recipe.maps, today, recipe.order != "baseline")
    corpus, task, knowledge = readable.corpus(), task_of(run_config), readable.knowledge
    incidents = list(open_incidents(run_config.session, today, corpus.generate))
    query = Query(
        *(read_task(*task), today, paths, activity(run_config, today), incidents),
        pages=governing(knowledge, "\n".join(task), paths),
        withdrawn=knowledge.withdrawn,
        lead=recipe.lead,
    )
    packed = rule.pack(corpus, query, recipe.budget_bytes, corpus.lines)
    return Computed(packed, Choice(packed.candidates, paths), readable, corpus, query)


def task_of(run_config: RunConfig) -> tuple[str, str]:
    """The card's title, and the rest of its words and its work order's."""
    card, order = run_config.card, run_config.session.find(WORK_ORDER, run_config.card.work_order)
    texts = [*texts_of(card), *((order.title, order.description) if order else ())]
    return card.title, "\n".join(texts)
