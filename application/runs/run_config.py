"""A run's configuration, with the parts that come from the catalog and the maps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from application.core.session import Reading
from application.maps.refs import current_maps, is_live
from domain.entities.configuration import PRODUCT_LINK
from domain.entities.source import COLLECTION, serves
from domain.errors import Invalid
from domain.identity import Hash
from domain.runs import supersession
from domain.runs.config import Config
from domain.runs.events import RunPinned
from domain.runs.run import Run


@dataclass
class RunConfig(Config):
    session: Reading
    _links: dict[str, bool] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, session: Reading, run: Run) -> "RunConfig":
        return cls(session, run.start.card, run.start.station)

    def current_pins(self, refs: Mapping[str, str]) -> RunPinned:
        """What a run at these refs would pin if it first read now."""
        maps = current_maps(self.session, self.workflow.repositories, refs)
        return RunPinned(maps, self.session.time.date(), tuple(sorted(refs.items())))

    def require_attached(self, refs: Mapping[str, str]) -> None:
        if unknown := sorted(refs.keys() - self.workflow.repositories):
            raise Invalid(f"`refs` names {unknown[0]!r}, which is no repository of the workflow.")

    def has_repository(self, name: str) -> bool:
        return name in self._live_repositories

    def has_link(self, id: str) -> bool:
        """Whether a product link is active. It is read once, since many nodes can share it."""
        if id not in self._links:
            link = self.session.find(PRODUCT_LINK, id)
            self._links[id] = link is not None and link.active
        return self._links[id]

    def collections(self, agent: str) -> tuple[str, ...]:
        """All that an agent may read. This asks the catalog, so a checkpoint uses `may_read`."""
        attached, entries = self.workflow.repositories, self.session.entries(COLLECTION)
        return self.granted(agent, (one.id for one in entries if serves(one.category, attached)))

    def station_fingerprint(self) -> Hash:
        return supersession.station_fingerprint(self)

    @cached_property
    def _live_repositories(self) -> set[str]:
        return {name for name in self.workflow.repositories if is_live(self.session, name)}
