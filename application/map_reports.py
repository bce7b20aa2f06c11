"""What is in a map version, and what was left out of it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from application.context import Context, Query
from application.map_refs import existing_pin
from application.workspace import reading
from domain.blob import from_blob
from domain.identity import Hash, Id
from domain.pack.corpus import Relation, Shape
from domain.system_map import File, MapVersion, Reason, Ref, files_in
from projections.graph.chart import NOWHERE
from projections.graph.landmarks import KINDS


class GetMap(Query, frozen=True):
    repository: Id
    ref: Ref | None = None


class Skipped(Struct, frozen=True, order=True):
    path: str
    reason: Reason


class MapReport(Struct, frozen=True):
    repository: str
    ref: str | None
    version: Hash
    commit: str | None
    nodes: dict[str, int]
    edges: dict[str, int]
    skipped: tuple[Skipped, ...]


def get_map(context: Context, request: GetMap) -> MapReport:
    """Count a version's nodes and edges, and list the files left out or read only as text."""
    workspace = reading(context, request)
    pin = existing_pin(workspace, request.repository, request.ref)
    root = from_blob(workspace.blobs, pin.version, MapVersion)
    view = workspace.derived.index.map(workspace.scope, pin.repository, pin.version).view
    shapes, chart = Counter(view.nodes.shape.tolist()), view.chart
    landmarks = {kind: shapes.pop(shape, 0) for shape, kind in KINDS.items()}
    files, tests, _ = (shapes.pop(shape, 0) for shape in (Shape.FILE, Shape.TEST, Shape.PASSAGE))
    holders = [*chart.holders_of_files.tolist(), *map(chart.holder_of, chart.values())]
    relations = Counter(view.edges.relation.tolist())
    return MapReport(
        repository=pin.repository,
        ref=request.ref,
        version=pin.version,
        commit=root.commit,
        nodes={"file": files, "symbol": shapes.total(), "test": tests, **landmarks},
        edges={
            "contains": shapes.total() + tests + len(holders) - holders.count(NOWHERE),
            **{relation.label: relations[relation] for relation in Relation},
        },
        skipped=tuple(sorted(set(_skipped(files_in(workspace.blobs, root.files), view.files)))),
    )


def _skipped(listed: Iterable[File], indexed: Iterable[File]) -> Iterator[Skipped]:
    """A file with a text and no place in the index has been erased since it was listed."""
    paths = {file.path for file in indexed}
    for file in listed:
        if reason := Reason.ERASED if file.text and file.path not in paths else file.reason:
            yield Skipped(file.path, reason)
