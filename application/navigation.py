"""Which source files have the symbols that a task speaks of."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from application.context import Context
from application.library import Consult, library_of
from application.workspace import reading
from domain.pack.corpus import Field, Shape
from domain.paths import Purpose
from domain.wiki.manifest import Navigation, navigation
from domain.wiki.relevance import telling_terms
from projections.arrays import hashed
from projections.library import Library


class GetNavigation(Consult, frozen=True):
    task: str


class Navigated(Struct, frozen=True):
    code_navigation: tuple[Navigation, ...]


def get_navigation(context: Context, request: GetNavigation) -> Navigated:
    """Rank each map's source files by how many of their symbols match a task."""
    context.services.limits.check("task_bytes", "The task", len(request.task.encode()))
    library = library_of(reading(context, request), request)
    return Navigated(tuple(navigation_in(library, request.task)))


def navigation_in(library: Library, task: str) -> Iterator[Navigation]:
    terms = hashed(telling_terms(task))
    for pin, one in zip(library.maps, library.map_views, strict=True):
        view = one.view
        hits = [hits.row for hits in view.look_up(Field.PART_NAME, terms)]
        nodes = np.unique(np.concatenate([np.zeros(0, int), *hits]))
        is_code = view.nodes.purpose[nodes] == Purpose.SOURCE
        symbols = nodes[is_code & (view.nodes.shape[nodes] != Shape.PASSAGE)]
        files = np.searchsorted(view.file_nodes, view.nodes.file[symbols]).tolist()
        yield from navigation(pin.repository, (view.files[file].path for file in files))
