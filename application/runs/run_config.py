"""The configuration that a run works under, and what each of its participants may read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from application.core.session import Reading
from application.maps.refs import current_maps, is_live
from application.runs.participants import WORKER_ROLE
from domain.entities import configuration as config
from domain.entities import grants, memory
from domain.entities.card import CARD, REQUIREMENTS, WORK_ORDER, Card
from domain.entities.kind import Kind
from domain.entities.source import COLLECTION, serves
from domain.errors import Invalid
from domain.identity import DEFAULT, Hash, digest
from domain.runs.events import RunPinned, Seat
from domain.runs.run import Run
from domain.runs.watch import Watch

CARD_FIELDS = (
    *REQUIREMENTS,
    "workflow",
    "station",
    "holds",
    "work_order",
    "handoff",
    "external_ref",
)
"""Those that supersede a run. It goes on whatever becomes of labels, attachments and links."""


@dataclass
class RunConfig:
    """Each part is read when it is first needed, at the workspace's position."""

    session: Reading
    card_id: str
    station_id: str
    _links: dict[str, bool] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, session: Reading, run: Run) -> "RunConfig":
        return cls(session, run.start.card, run.start.station)

    @cached_property
    def card(self) -> Card:
        return self.session.get(CARD, self.card_id)

    @cached_property
    def station(self) -> config.Station:
        return self.session.get(config.STATION, self.station_id)

    @cached_property
    def workflow(self) -> config.Workflow:
        return self.session.get(config.WORKFLOW, self.card.workflow)

    @cached_property
    def factory(self) -> config.Factory:
        return self.session.get(config.FACTORY, self.workflow.factory)

    @cached_property
    def policy(self) -> config.ToolPolicy:
        return self.session.get(config.TOOL_POLICY, self.station.tool_policy)

    @cached_property
    def roster(self) -> tuple[str, ...]:
        """The station's workers, its own or its crew's leader first."""
        if self.station.crew is None:
            return (self.station.worker,)
        return self.session.get(config.CREW, self.station.crew).roster

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Whom a harness is to dispatch."""
        if self.station.crew is None:
            return (Seat(DEFAULT, WORKER_ROLE),)
        crew = self.session.get(config.CREW, self.station.crew)
        roles = {"leader": (crew.leader,), "member": crew.members, "reviewer": crew.reviewers}
        return tuple(Seat(agent, role) for role, agents in roles.items() for agent in agents)

    @property
    def memory_scopes(self) -> list[tuple[memory.Level, str]]:
        return [
            ("workspace", self.session.scope.workspace),
            ("factory", self.workflow.factory),
            ("workflow", self.card.workflow),
            ("station", self.station_id),
        ]

    def current_pins(self, refs: Mapping[str, str]) -> RunPinned:
        """What a run at these refs would pin if it first read now."""
        maps = current_maps(self.session, self.workflow.repositories, refs)
        return RunPinned(maps, self.session.time.date(), tuple(sorted(refs.items())))

    def require_attached(self, refs: Mapping[str, str]) -> None:
        if strangers := sorted(refs.keys() - self.workflow.repositories):
            raise Invalid(f"`refs` names {strangers[0]!r}, which is no repository of the workflow.")

    def has_repository(self, name: str) -> bool:
        return name in self._live_repositories

    def has_link(self, id: str) -> bool:
        """Whether a product link is active. Many nodes ask after the same one."""
        if id not in self._links:
            link = self.session.find(config.PRODUCT_LINK, id)
            self._links[id] = link is not None and link.active
        return self._links[id]

    def worker_of(self, agent: str) -> str:
        """An agent that is no worker, such as an outside runtime, stands in for the station's."""
        is_worker = agent != DEFAULT and self.session.saved(config.WORKER, agent)
        return agent if is_worker or agent in self.roster else self.roster[0]

    def collections(self, agent: str) -> tuple[str, ...]:
        """What an agent may read."""
        attached, entries = self.workflow.repositories, self.session.entries(COLLECTION)
        return self.granted(agent, (one.id for one in entries if serves(one.category, attached)))

    def may_read(self, agent: str, collection: str) -> bool:
        """The same for one collection. It asks only the log, as a checkpoint must."""
        saved = self.session.saved(COLLECTION, collection)
        is_served = saved and serves(saved.event.filing.category, self.workflow.repositories)
        return bool(is_served and self.granted(agent, [collection]))

    def granted(self, agent: str, collections: Iterable[str]) -> tuple[str, ...]:
        """A worker from off the roster gains nothing by stepping in."""
        worker = self.worker_of(agent)
        workers = {worker} if worker in self.roster else {worker, self.roster[0]}
        of_workers = (self.session.get(config.WORKER, id).collections for id in workers)
        return grants.readable(collections, self.factory.collections, *of_workers)

    def worker_watches(self, worker: str) -> Iterator[Watch]:
        yield self.watch(config.WORKER, worker)
        if skill := self.session.get(config.WORKER, worker).skill:
            yield self.watch(config.SKILL, skill)

    def watch(self, kind: Kind[Any], id: str, *fields: str) -> Watch:
        return Watch(kind.stream(id), self.session.position, fields or None)

    def attachment_watch(self, repository: str) -> Watch:
        return self.watch(config.WORKFLOW, self.card.workflow, f"repositories:{repository}")

    def collection_watches(self, name: str) -> Iterator[Watch]:
        """What decides whether a collection serves this workflow."""
        yield self.watch(COLLECTION, name, "repository")
        if (saved := self.session.saved(COLLECTION, name)) and saved.event.filing.category:
            yield self.attachment_watch(saved.event.filing.category)

    def watches(self) -> Iterator[Watch]:
        """All that a run has read by the time that it starts."""
        yield self.watch(CARD, self.card_id, *CARD_FIELDS)
        if self.card.work_order:
            yield self.watch(WORK_ORDER, self.card.work_order, "title", "description")
        yield self.watch(config.WORKFLOW, self.card.workflow, "factory")
        yield from self._station_watches()
        for scope in self.memory_scopes:
            yield Watch(memory.stream(*scope), self.session.position)

    def station_fingerprint(self) -> Hash:
        """Changes with any revision of the station or of what it is made of."""
        latest = (self.session.last(watch.stream) for watch in self._station_watches())
        return digest(msgspec.json.encode([(one.stream, one.version) for one in latest if one]))

    def requirements_hash(self) -> Hash:
        requirements = [getattr(self.card, name) for name in REQUIREMENTS]
        return digest(msgspec.json.encode(requirements, order="deterministic"))

    @cached_property
    def _live_repositories(self) -> set[str]:
        return {name for name in self.workflow.repositories if is_live(self.session, name)}

    def _station_watches(self) -> Iterator[Watch]:
        yield self.watch(config.WORKSPACE, self.session.scope.workspace)
        yield self.watch(config.FACTORY, self.workflow.factory)
        yield self.watch(config.STATION, self.station_id)
        yield self.watch(config.TOOL_POLICY, self.station.tool_policy)
        if self.station.crew:
            yield self.watch(config.CREW, self.station.crew)
        for worker in self.roster:
            yield from self.worker_watches(worker)
