"""`map`: questions about a repository's System Map."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import typer

from api.checkouts import answers
from api.cli import map_text
from api.cli.map_options import MapOptions
from api.cli.options import Format, FormatOption, with_shared_options
from api.cli.output import remark, remarks, show
from application.maps import exports, queries, structure, symbols
from application.maps.opening import LISTED, Listed
from application.maps.queries import DEPTH, NodeKind
from domain.errors import Refusal
from domain.packs.block import one_line
from projections.graph.queries.overview import Level

NodeArgument = Annotated[str, typer.Argument(help="A key, a path, or a name that only one has.")]
LimitOption = Annotated[int, typer.Option(min=1, help="The most entries in each list.")]
WithinArgument = Annotated[
    str | None, typer.Argument(help="Count only the dependencies inside this folder or node.")
]

app = typer.Typer(
    help='Ask about the map of a repository.\n\nExample: satchel map neighbours "POST /orders"',
    no_args_is_help=True,
)


@dataclass(frozen=True)
class DependencyOptions(MapOptions):
    """A map, and which of its edges count as dependencies."""

    level: Annotated[Level, typer.Option(help="The kind of node to look at.")] = Level.FILE
    possible: Annotated[bool, typer.Option("--possible", help="Count possible edges too.")] = False
    tests: Annotated[bool, typer.Option("--tests", help="Count tests and test files too.")] = False

    def counting(self, within: str | None) -> dict[str, object]:
        return {
            "within": within and self.typed(within),
            "level": self.level,
            "possible": self.possible,
            "tests": self.tests,
        }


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
    _report(found, format, "No node fits.", map_text.node_table("KEY", found.nodes))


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
        *map_text.neighbour_tables(found),
    )


@app.command("references")
@with_shared_options
def references(
    source: MapOptions,
    symbol: Annotated[str, typer.Argument(help="A name, or any other text.")],
    limit: Annotated[
        int | None, typer.Option(min=1, help="The most lines. By default, what fits in 1 KB.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """List a name's definition, its callers, and each other line that has it.

    Example: satchel map references Rotator.rotate
    """
    found = source.ask(
        symbols.find_references, symbols.FindReferences, name=symbol, limit=limit or LISTED
    )
    show(found, answers.of_references(found, is_brief=not limit), format)


@app.command("outline")
@with_shared_options
def outline(
    source: MapOptions,
    path: Annotated[
        str, typer.Argument(help="A file, folder or class, or a pattern with *.")
    ] = ".",
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """List a file's signatures or headings with their lines, or a folder's files.

    Example: satchel map outline auth/tokens.py
    """
    found = source.ask(
        symbols.get_outline, symbols.GetOutline, path=source.typed(path), limit=limit
    )
    show(found, answers.of_outline(found), format)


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
        raise Refusal(
            " ".join((f"No chain of edges joins {start!r} and {end!r}.", *found.warnings))
        )
    _report(
        found, format, "One holds the other.", map_text.edge_table("FROM", Listed(found.edges, 0))
    )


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
        "No use of it was found." if found.warnings else "Nothing in the map uses it.",
        map_text.affected_table("FILES", found.files),
        map_text.affected_table("ENDPOINTS", found.endpoints),
        map_text.affected_table("TEST FILES", found.test_files),
        map_text.affected_table("TESTS", found.tests),
    )


@app.command("cycles")
@with_shared_options
def cycles(
    source: DependencyOptions,
    within: WithinArgument = None,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """List the groups of files or modules that depend on one another, each with a shortest cycle.

    Example: satchel map cycles --level module
    """
    found = source.ask(
        structure.get_cycles, structure.GetCycles, limit=limit, **source.counting(within)
    )
    groups = (map_text.cycle_group(source.level, group) for group in found.groups.items)
    if_empty = map_text.none_found(f"No cycle among {source.level}s", source.possible)
    _report(found, format, if_empty, *groups, map_text.more(found.groups))


@app.command("hubs")
@with_shared_options
def hubs(
    source: DependencyOptions,
    within: WithinArgument = None,
    limit: LimitOption = LISTED,
    format: FormatOption = Format.TEXT,
) -> None:
    """Rank files, modules or symbols by how many others depend on them.

    Example: satchel map hubs --limit 10
    """
    found = source.ask(
        structure.get_hubs, structure.GetHubs, limit=limit, **source.counting(within)
    )
    if_empty = map_text.none_found(f"No {source.level} depends on another", source.possible)
    _report(found, format, if_empty, map_text.hub_table(source.level, found.hubs))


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
        map_text.node_table("ADDED", found.added),
        map_text.node_table("REMOVED", found.removed),
        map_text.node_table("CHANGED", found.changed),
        map_text.edge_table("ADDED EDGES", found.added_edges),
        map_text.edge_table("REMOVED EDGES", found.removed_edges),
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
    _report(
        found, format, "The map has no service and no module.", *pages, map_text.more(found.pages)
    )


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
    remarks(getattr(result, "warnings", ()))
