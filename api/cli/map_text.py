"""The answers of `satchel map` as text."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import UNSET

from api.cli.output import table
from application.maps import queries, structure
from application.maps.opening import Listed
from domain.maps.facts import Cell, MaybeCell, place_of
from projections.graph.queries.dependencies import Hub
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.overview import Level
from projections.graph.queries.reach import Affected

T = TypeVar("T")


def _listing(heads: Sequence[str], listed: Listed[T], row: Callable[[T], Sequence[object]]) -> str:
    return table(heads, map(row, listed.items)) + more(listed) if listed.items else ""


def more(listed: Listed[T]) -> str:
    return f"and {listed.omitted:,} more: raise --limit\n" if listed.omitted else ""


def neighbour_tables(found: queries.Neighbours) -> tuple[str, str]:
    return (
        _listing(("OUT", "TO", "AT"), found.outgoing, lambda e: (_verb(e), e.target, _line(e))),
        _listing(("IN", "FROM", "AT"), found.incoming, lambda e: (_verb(e), e.source, _line(e))),
    )


def node_table(head: str, nodes: Listed[MapNode]) -> str:
    def row(node: MapNode) -> tuple[str, str, str | None]:
        return node.key, node.kind, _at(node.path, node.lines[0] if node.lines else None, node.cell)

    return _listing((head, "KIND", "AT"), nodes, row)


def edge_table(head: str, edges: Listed[MapEdge]) -> str:
    heads = (head, "EDGE", "TO", "AT")
    return _listing(heads, edges, lambda edge: (edge.source, _verb(edge), edge.target, _line(edge)))


def affected_table(head: str, affected: Listed[Affected]) -> str:
    def row(one: Affected) -> tuple[str, str]:
        return one.node.key, f"{one.distance}{'' if one.certain else ', possibly'}"

    return _listing((head, "DISTANCE"), affected, row)


def cycle_group(level: Level, group: structure.CycleGroup) -> str:
    def row(step: structure.CycleStep) -> tuple[object, ...]:
        first, count = step.edges.items[0], len(step.edges.items) + step.edges.omitted
        return step.source, _verb(first), step.target, _line(first), f"{count:,}"

    size = len(group.members.items) + group.members.omitted
    text = f"{size:,} {level}s depend on one another. A shortest cycle:\n"
    text += table(("FROM", "EDGE", "TO", "AT", "EDGES"), map(row, group.cycle))
    if size > len(group.cycle):
        text += _listing(("MEMBERS",), group.members, lambda key: (key,))
    return text


def hub_table(level: Level, hubs: Listed[Hub]) -> str:
    def row(hub: Hub) -> tuple[str, ...]:
        counts = hub.dependents, hub.all_dependents, hub.dependencies
        return hub.node.key, *(f"{count:,}" for count in counts)

    return _listing((level.upper(), "DEPENDENTS", "WITH INDIRECT", "DEPENDS ON"), hubs, row)


def none_found(statement: str, possible: bool) -> str:
    hint = "" if possible else " by certain edges. --possible also counts those matched by name"
    return f"{statement}{hint}."


def _verb(edge: MapEdge) -> str:
    return edge.relation if edge.certain else f"possibly {edge.relation}"


def _line(edge: MapEdge) -> str | None:
    return _at(edge.path, edge.line, edge.cell)


def _at(path: str | None, line: int | None, cell: MaybeCell) -> str | None:
    if cell is not UNSET:
        return place_of(path or "", None, Cell(cell.number, (cell.lines[0], cell.lines[0])))
    return f"{path}:{line}" if line else None
