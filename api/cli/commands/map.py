"""`map`: questions about a repository's System Map."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Annotated, TypeVar

import typer

from api.cli.map_options import MapOptions
from api.cli.options import Format, FormatOption, with_shared_options
from api.cli.output import remark, show, table
from application.maps import exports, queries, structure
from application.maps.opening import LISTED, Listed
from application.maps.queries import DEPTH, NodeKind
from domain.errors import Refusal
from domain.packs.block import one_line
from projections.graph.queries.dependencies import Hub
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.overview import Level
from projections.graph.queries.reach import Affected

T = TypeVar("T")

NodeArgument = Annotated[str, typer.Argument(help="A key, a path, or a name that only one has.")]
LimitOption = Annotated[int, typer.Option(min=1, help="The most entries in each list.")]
WithinArgument = Annotated[
    str | None, typer.Argument(help="Count only the dependencies inside this folder or node.")
]
LevelOption = Annotated[Level, typer.Option(help="The kind of node to look at.")]
PossibleOption = Annotated[bool, typer.Option("--possible", help="Count possible edges too.")]
TestsOption = Annotated[bool, typer.Option("--tests", help="Count tests and test files too.")]

app = typer.Typer(
    help='Ask about the map of a repository.\n\nExample: satchel map neighbours "POST /orders"',
    no_args_is_help=True,
)


class Notation(StrEnum):
    JSON = "json"
    MERMAID = "mermaid"


@app.command("find")
@with_shared_options
def find(
    source: MapOptions,
    query: Annotated[str, typer.Argument(help="Part of a name or a path, or a request.")] = "",
    kind: Annotated[NodeKind | None, typer.Option(help="Only nodes of this kind.")] = None,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """Find nodes, the best fit first.

    Example: satchel map find orders --kind endpoint
    """
    found = source.ask(queries.find_nodes, queries.FindNodes, query=query, kind=kind, limit=limit)
    _report(found, format, "No node fits.", _nodes("KEY", found.nodes))


@app.command("neighbours")
@with_shared_options
def neighbours(
    source: MapOptions,
    node: NodeArgument,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """List the edges at a node, each with the line that shows it.

    Example: satchel map neighbours Rotator.rotate
    """
    found = source.ask(
        queries.get_neighbours, queries.GetNeighbours, node=source.typed(node), limit=limit
    )
    _report(
        found,
        format,
        "",
        one_line(f"{found.node.kind} {found.node.key}") + "\n",
        _list(("OUT", "TO", "AT"), found.outgoing, lambda e: (_verb(e), e.target, _line(e))),
        _list(("IN", "FROM", "AT"), found.incoming, lambda e: (_verb(e), e.source, _line(e))),
    )


@app.command("path")
@with_shared_options
def path(
    source: MapOptions, start: NodeArgument, end: NodeArgument, format: FormatOption = Format.TEXT
) -> None:
    """Show the shortest chain of edges between two nodes. Fails if there is none.

    Example: satchel map path "POST /orders" stripe
    """
    ends = {"start": source.typed(start), "end": source.typed(end)}
    found = source.ask(queries.get_path, queries.GetPath, **ends)
    if found.edges is None:
        raise Refusal(f"No chain of edges joins {start!r} and {end!r}.")
    _report(found, format, "One holds the other.", _edges("FROM", Listed(found.edges, 0)))


@app.command("impact")
@with_shared_options
def impact(
    source: MapOptions,
    changed: Annotated[list[str], typer.Argument(help="Files, folders or other nodes.")],
    depth: Annotated[int, typer.Option(min=1, help="How many edges to follow.")] = DEPTH,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """List what a change could affect, and the tests that cover it.

    Example: satchel map impact auth/tokens.py
    """
    nodes = tuple(map(source.typed, changed))
    found = source.ask(
        queries.get_impact, queries.GetImpact, changed=nodes, depth=depth, limit=limit
    )
    _report(
        found,
        format,
        "Nothing in the map uses it.",
        _affected("FILES", found.files),
        _affected("ENDPOINTS", found.endpoints),
        _affected("TEST FILES", found.test_files),
        _affected("TESTS", found.tests),
    )


@app.command("cycles")
@with_shared_options
def cycles(
    source: MapOptions,
    within: WithinArgument = None,
    level: LevelOption = Level.FILE,
    possible: PossibleOption = False,
    tests: TestsOption = False,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """List the groups of files or modules that depend on one another, each with a shortest cycle.

    Example: satchel map cycles --level module
    """
    found = source.ask(
        structure.get_cycles,
        structure.GetCycles,
        within=within and source.typed(within),
        level=level,
        possible=possible,
        tests=tests,
        limit=limit,
    )
    groups = (_cycle_group(level, group) for group in found.groups.items)
    if_empty = _none_found(f"No cycle among {level}s", possible)
    _report(found, format, if_empty, *groups, _more(found.groups))


@app.command("hubs")
@with_shared_options
def hubs(
    source: MapOptions,
    within: WithinArgument = None,
    level: LevelOption = Level.FILE,
    possible: PossibleOption = False,
    tests: TestsOption = False,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """Rank files, modules or symbols by how many others depend on them.

    Example: satchel map hubs --limit 10
    """
    found = source.ask(
        structure.get_hubs,
        structure.GetHubs,
        within=within and source.typed(within),
        level=level,
        possible=possible,
        tests=tests,
        limit=limit,
    )
    if_empty = _none_found(f"No {level} depends on another", possible)
    _report(found, format, if_empty, _hubs(level, found.hubs))


@app.command("diff")
@with_shared_options
def diff(
    source: MapOptions,
    base: Annotated[
        str, typer.Argument(help="The earlier git revision or, with --name, ref or version.")
    ] = "HEAD",
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """List the nodes and edges that changed since an earlier version.

    Example: satchel map diff v2.0 --rev v2.1
    """
    found = source.ask(queries.compare_maps, queries.CompareMaps, base=base, limit=limit)
    _report(
        found,
        format,
        "The maps are the same.",
        _nodes("ADDED", found.added),
        _nodes("REMOVED", found.removed),
        _nodes("CHANGED", found.changed),
        _edges("ADDED EDGES", found.added_edges),
        _edges("REMOVED EDGES", found.removed_edges),
    )


@app.command("docs")
@with_shared_options
def docs(
    source: MapOptions,
    node: Annotated[
        str | None, typer.Argument(help="A service or a module. By default, all of them.")
    ] = None,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """Print the generated pages of services and modules, as Markdown.

    Example: satchel map docs billing
    """
    found = source.ask(
        exports.get_docs, exports.GetDocs, node=node and source.typed(node), limit=limit
    )
    pages = (
        f"# {one_line(page.key.replace(':', ' ', 1))}\n"
        + "".join(f"\n## {title}\n\n{text}\n" for title, text in page.sections.items())
        for page in found.pages.items
    )
    _report(found, format, "The map has no service and no module.", *pages, _more(found.pages))


@app.command("export")
@with_shared_options
def export(
    source: MapOptions,
    around: Annotated[
        str | None, typer.Argument(help="Only this folder or node, and what it is joined to.")
    ] = None,
    level: Annotated[
        Level | None,
        typer.Option(help="The smallest nodes. By default symbol, and for Mermaid module."),
    ] = None,
    format: Annotated[Notation, typer.Option(help="How to print the map.")] = Notation.JSON,
) -> None:
    """Print the map as JSON, or as a Mermaid flowchart.

    Example: satchel map export --format mermaid --level service
    """
    fields = {"around": around and source.typed(around)} | ({"level": level} if level else {})
    if format == Notation.JSON:
        show(source.ask(exports.export_map, exports.ExportMap, **fields), "", Format.JSON)
    else:
        diagram = source.ask(exports.draw_map, exports.DrawMap, **fields)
        show(diagram, diagram.mermaid, Format.TEXT)


def _report(result: object, format: Format, if_empty: str, *blocks: str) -> None:
    show(result, "\n".join(filter(None, blocks)), format)
    if not any(blocks):
        remark(if_empty)


def _list(heads: Sequence[str], listed: Listed[T], row: Callable[[T], Sequence[object]]) -> str:
    return table(heads, map(row, listed.items)) + _more(listed) if listed.items else ""


def _more(listed: Listed[T]) -> str:
    return f"and {listed.omitted:,} more: raise --limit\n" if listed.omitted else ""


def _nodes(head: str, nodes: Listed[MapNode]) -> str:
    def row(node: MapNode) -> tuple[str, str, str | None]:
        return node.key, node.kind, f"{node.path}:{node.lines[0]}" if node.lines else None

    return _list((head, "KIND", "AT"), nodes, row)


def _edges(head: str, edges: Listed[MapEdge]) -> str:
    heads = (head, "EDGE", "TO", "AT")
    return _list(heads, edges, lambda edge: (edge.source, _verb(edge), edge.target, _line(edge)))


def _affected(head: str, affected: Listed[Affected]) -> str:
    def row(one: Affected) -> tuple[str, str]:
        return one.node.key, f"{one.distance}{'' if one.certain else ', possibly'}"

    return _list((head, "DISTANCE"), affected, row)


def _cycle_group(level: Level, group: structure.CycleGroup) -> str:
    def row(step: structure.CycleStep) -> tuple[object, ...]:
        first, count = step.edges.items[0], len(step.edges.items) + step.edges.omitted
        return step.source, _verb(first), step.target, _line(first), f"{count:,}"

    size = len(group.members.items) + group.members.omitted
    text = f"{size:,} {level}s depend on one another. A shortest cycle:\n"
    text += table(("FROM", "EDGE", "TO", "AT", "EDGES"), map(row, group.cycle))
    if size > len(group.cycle):
        text += _list(("MEMBERS",), group.members, lambda key: (key,))
    return text


def _hubs(level: Level, hubs: Listed[Hub]) -> str:
    def row(hub: Hub) -> tuple[str, ...]:
        counts = hub.dependents, hub.all_dependents, hub.dependencies
        return hub.node.key, *(f"{count:,}" for count in counts)

    return _list((level.upper(), "DEPENDENTS", "WITH INDIRECT", "DEPENDS ON"), hubs, row)


def _none_found(statement: str, possible: bool) -> str:
    hint = "" if possible else " by certain edges. --possible also counts those matched by name"
    return f"{statement}{hint}."


def _verb(edge: MapEdge) -> str:
    return edge.relation if edge.certain else f"possibly {edge.relation}"


def _line(edge: MapEdge) -> str | None:
    return f"{edge.path}:{edge.line}" if edge.line else None
