"""The nodes of a map that are not files or parts of files."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from domain.maps.facts import Lines
from domain.packs.corpus import Relation, Shape
from projections.graph.linking.outline import Symbol
from projections.graph.linking.resolved_clues import ResolvedClue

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
    """The index in the listing of the file that declares it."""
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
        """An endpoint's key names its service, since two may each have a `GET /health`."""
        owner = self.service if self.shape == Shape.ENDPOINT else ""
        return ":".join(filter(None, (KINDS[self.shape], owner, self.name)))


class ComponentEdge(NamedTuple):
    """An edge that a clue shows. An end that is a string is the key of a component."""

    source: Symbol | str
    relation: Relation
    target: Symbol | str
    certain: bool
    file: int
    line: int


class ComponentCollector:
    """Collects components and their edges. Of two components with one key, the first is kept."""

    def __init__(self, paths: Sequence[str], clues: Sequence[ResolvedClue]) -> None:
        self.paths = paths
        self.clues = clues
        self.components: dict[str, Component] = {}
        self.edges: list[ComponentEdge] = []

    def add(self, component: Component) -> str:
        self.components.setdefault(key := component.key, component)
        return key

    def add_edge(
        self,
        found: ResolvedClue,
        relation: Relation,
        target: Symbol | str,
        *,
        source: Symbol | str | None = None,
        certain: bool = True,
    ) -> None:
        """Add an edge at a clue's line. By default its source is the part that the clue is in."""
        start = source or Symbol(found.file, found.part)
        self.edges.append(
            ComponentEdge(
                source=start,
                relation=relation,
                target=target,
                certain=certain,
                file=found.file,
                line=found.clue.line,
            )
        )


def declared(shape: Shape, name: str, at: ResolvedClue) -> Component:
    return Component(shape=shape, name=name, file=at.file, lines=(at.clue.line, at.clue.line))
