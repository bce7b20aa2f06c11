"""The configuration that a run works under, and what each of its participants may read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

import msgspec
from msgspec import Struct

from domain.entities import configuration, grants
from domain.entities.card import CARD, REQUIREMENTS, Card
from domain.entities.configuration import CREW, FACTORY, STATION, TOOL_POLICY, WORKER, WORKFLOW
from domain.entities.kind import Kind, Saved
from domain.entities.memory import Level
from domain.entities.source import COLLECTION, serves
from domain.identity import DEFAULT, Hash, digest
from domain.log.envelope import Recorded, Scope
from domain.runs.events import Revision, Seat
from domain.runs.run import WORKER_ROLE

T = TypeVar("T", bound=Struct)


class Entities(Protocol):
    """A workspace's entities as they were at one position of the log."""

    scope: Scope
    position: int

    def get(self, kind: Kind[T], id: str) -> T: ...

    def find(self, kind: Kind[T], id: str | None) -> T | None: ...

    def saved(self, kind: Kind[Any], id: str) -> Recorded[Saved] | None: ...

    def revision(self, kind: Kind[Any], id: str) -> Revision: ...

    def last(self, stream: str) -> Recorded[Any] | None: ...


@dataclass
class Config:
    """One card at one station.

    Each part is read when it is first needed, so a run whose station has been removed can still
    be told that it is superseded.
    """

    session: Entities
    card_id: str
    station_id: str

    @cached_property
    def card(self) -> Card:
        return self.session.get(CARD, self.card_id)

    @cached_property
    def station(self) -> configuration.Station:
        return self.session.get(STATION, self.station_id)

    @cached_property
    def workflow(self) -> configuration.Workflow:
        return self.session.get(WORKFLOW, self.card.workflow)

    @cached_property
    def factory(self) -> configuration.Factory:
        return self.session.get(FACTORY, self.workflow.factory)

    @cached_property
    def policy(self) -> configuration.ToolPolicy:
        return self.session.get(TOOL_POLICY, self.station.tool_policy)

    @cached_property
    def roster(self) -> tuple[str, ...]:
        """The station's workers, its own or its crew's leader first."""
        if self.station.crew is None:
            return (self.station.worker,)
        return self.session.get(CREW, self.station.crew).roster

    @property
    def participants(self) -> tuple[Seat, ...]:
        """The agents that a harness is to dispatch, each with its role."""
        if self.station.crew is None:
            return (Seat(DEFAULT, WORKER_ROLE),)
        crew = self.session.get(CREW, self.station.crew)
        roles = {"leader": (crew.leader,), "member": crew.members, "reviewer": crew.reviewers}
        return tuple(Seat(agent, role) for role, agents in roles.items() for agent in agents)

    @property
    def memory_scopes(self) -> list[tuple[Level, str]]:
        return [
            ("workspace", self.session.scope.workspace),
            ("factory", self.workflow.factory),
            ("workflow", self.card.workflow),
            ("station", self.station_id),
        ]

    def requirements_hash(self) -> Hash:
        requirements = [getattr(self.card, name) for name in REQUIREMENTS]
        return digest(msgspec.json.encode(requirements, order="deterministic"))

    def tool_denial(self, tool: str) -> str | None:
        """Why the station's agents may not use a tool, as a code, or None if they may."""
        return grants.tool_denial(self.station.grants, self.policy, tool)

    def worker_of(self, agent: str) -> str:
        """The worker whose rights an agent has. An outside agent has the station's worker's."""
        is_worker = agent != DEFAULT and self.session.saved(WORKER, agent)
        return agent if is_worker or agent in self.roster else self.roster[0]

    def skill_of(self, worker: str) -> str | None:
        return self.session.get(WORKER, worker).skill

    def may_read(self, agent: str, collection: str) -> bool:
        """Whether the collection serves this workflow and is granted to the agent."""
        saved = self.session.saved(COLLECTION, collection)
        is_served = saved and serves(saved.event.filing.category, self.workflow.repositories)
        return bool(is_served and self.granted(agent, [collection]))

    def granted(self, agent: str, collections: Iterable[str]) -> tuple[str, ...]:
        """Those that the factory and the agent's worker both allow.

        A worker that is not on the roster is also limited to what the station's own may read.
        """
        worker = self.worker_of(agent)
        workers = {worker} if worker in self.roster else {worker, self.roster[0]}
        of_workers = (self.session.get(WORKER, id).collections for id in workers)
        return grants.readable(collections, self.factory.collections, *of_workers)
