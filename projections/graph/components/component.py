"""The nodes of a map that are not files or parts of files."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from domain.maps.facts import Lines
from domain.packs.corpus import Relation, Shape
from projections.graph.linking.names import Symbol
from projections.graph.linking.resolved_clues import Finding

KINDS = {
    Shape.SERVICE: "service",
    Shape.MODULE: "module",
    Shape.ENDPOINT: "endpoint",
    Shape.DATA_ENTITY: "data-entity",
    Shape.OUTSIDE_SYSTEM: "outside-system",
}


class Component(Struct, frozen=True, array_like=True):
    shape: Shape
    name: str
    file: int | None = None
    """The place in the listing of the file that declares it."""
    lines: Lines | None = None
    folder: str | None = None
    """Where a service's or a module's files are."""
    service: str = ""
    """The service that a module or an endpoint is in."""
    aliases: tuple[str, ...] = ()
    summary: str = ""

    @property
    def title(self) -> str:
        return "(top folder)" if self.shape == Shape.MODULE and not self.folder else self.name

    @property
    def key(self) -> str:
        """Two services may each have a `GET /health`."""
        owner = self.service if self.shape == Shape.ENDPOINT else ""
        return ":".join(filter(None, (KINDS[self.shape], owner, self.name)))


class Tie(NamedTuple):
    """An edge that a clue shows. A key stands for a landmark."""

    source: Symbol | str
    relation: Relation
    target: Symbol | str
    certain: bool
    file: int
    line: int


class Survey:
    """Collects landmarks and their edges. The first to be added under a key stands."""

    def __init__(self, paths: Sequence[str], findings: Sequence[Finding]) -> None:
        self.paths = paths
        self.findings = findings
        self.components: dict[str, Component] = {}
        self.ties: list[Tie] = []

    def add(self, component: Component) -> str:
        self.components.setdefault(key := component.key, component)
        return key

    def tie(
        self,
        shown: Finding,
        relation: Relation,
        target: Symbol | str,
        *,
        source: Symbol | str | None = None,
        certain: bool = True,
    ) -> None:
        """By default the edge leads from the part that shows it."""
        start = source or Symbol(shown.file, shown.part)
        self.ties.append(Tie(start, relation, target, certain, shown.file, shown.clue.line))


def declared(shape: Shape, name: str, at: Finding) -> Component:
    return Component(shape, name, at.file, (at.clue.line, at.clue.line))
