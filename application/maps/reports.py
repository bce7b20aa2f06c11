"""What is in a map version, and what was left out of it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from application.core.context import Context, Query
from application.core.session import reading
from application.maps.refs import existing_pin
from domain.identity import Hash, Id
from domain.log.blob import from_blob
from domain.maps.version import File, MapVersion, Reason, Ref, files_in
from domain.packs.corpus import Relation, Shape
from projections.graph.components.component import KINDS
from projections.graph.components.table import NOWHERE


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
    session = reading(context, request)
    pin = existing_pin(session, request.repository, request.ref)
    root = from_blob(session.blobs, pin.version, MapVersion)
    view = session.indexed_map(pin).view
    shapes, table = Counter(view.nodes.shape.tolist()), view.component_table
    components = {kind: shapes.pop(shape, 0) for shape, kind in KINDS.items()}
    files, tests, _ = (shapes.pop(shape, 0) for shape in (Shape.FILE, Shape.TEST, Shape.PASSAGE))
    holders = [
        *table.holders_of_files.tolist(),
        *map(table.holder_of, table.values()),
    ]
    relations = Counter(view.edges.relation.tolist())
    return MapReport(
        repository=pin.repository,
        ref=request.ref,
        version=pin.version,
        commit=root.commit,
        nodes={"file": files, "symbol": shapes.total(), "test": tests, **components},
        edges={
            "contains": shapes.total() + tests + len(holders) - holders.count(NOWHERE),
            **{relation.label: relations[relation] for relation in Relation},
        },
        skipped=tuple(sorted(set(_skipped(files_in(session.blobs, root.files), view.files)))),
    )


def _skipped(listed: Iterable[File], indexed: Iterable[File]) -> Iterator[Skipped]:
    """A file with a text and no place in the index has been erased since it was listed."""
    paths = {file.path for file in indexed}
    for file in listed:
        if reason := Reason.ERASED if file.text and file.path not in paths else file.reason:
            yield Skipped(file.path, reason)
