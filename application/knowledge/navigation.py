"""Which source files have the symbols that a task speaks of."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from application.core.context import Context
from application.core.session import reading
from application.knowledge.scope import Consult, knowledge_of
from domain.knowledge.manifest import Navigation, navigation
from domain.knowledge.relevance import telling_terms
from domain.packs.corpus import Field, Shape
from domain.text.paths import Purpose
from projections.core.arrays import hashed
from projections.knowledge.pages import Knowledge


class GetNavigation(Consult, frozen=True):
    task: str


class Navigated(Struct, frozen=True):
    code_navigation: tuple[Navigation, ...]


def get_navigation(context: Context, request: GetNavigation) -> Navigated:
    """Rank each map's source files by how many of their symbols match a task."""
    context.services.limits.check("task_bytes", "The task", len(request.task.encode()))
    knowledge = knowledge_of(reading(context, request), request)
    return Navigated(tuple(navigation_in(knowledge, request.task)))


def navigation_in(knowledge: Knowledge, task: str) -> Iterator[Navigation]:
    terms = hashed(telling_terms(task))
    for pin, one in zip(knowledge.maps, knowledge.map_views, strict=True):
        view = one.view
        hits = [hits.row for hits in view.look_up(Field.PART_NAME, terms)]
        nodes = np.unique(np.concatenate([np.zeros(0, int), *hits]))
        is_code = view.nodes.purpose[nodes] == Purpose.SOURCE
        symbols = nodes[is_code & (view.nodes.shape[nodes] != Shape.PASSAGE)]
        files = np.searchsorted(view.file_nodes, view.nodes.file[symbols]).tolist()
        yield from navigation(pin.repository, (view.files[file].path for file in files))
