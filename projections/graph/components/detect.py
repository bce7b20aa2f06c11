"""From every file's resolved clues to a map's components and their edges."""

from collections.abc import Sequence

import numpy as np

from domain.packs.corpus import Ints
from domain.text.paths import Purpose
from projections.graph.components.component import Component, ComponentCollector
from projections.graph.components.endpoints import detect_endpoints
from projections.graph.components.entities import detect_entities
from projections.graph.components.services import detect_services
from projections.graph.linking.outline import Symbol
from projections.graph.linking.resolved_clues import ResolvedClue


def detect_components(
    paths: Sequence[str], purposes: Sequence[Purpose], clues: Sequence[ResolvedClue]
) -> ComponentCollector:
    collector = ComponentCollector(paths, clues)
    detect_endpoints(collector, detect_services(collector, purposes), purposes)
    detect_entities(collector)
    return collector


def numbered(collector: ComponentCollector, offsets: Ints) -> tuple[list[Component], Ints]:
    """The components in the order of their keys, and their edges as `connect` takes them.

    `offsets` has each file's node, and then the number that the first component gets.
    """
    *file_nodes, first = offsets.tolist()
    nodes = {key: first + number for number, key in enumerate(sorted(collector.components))}

    def node(end: Symbol | str) -> int:
        return nodes[end] if isinstance(end, str) else int(file_nodes[end.file] + 1 + end.part)

    rows = [
        (node(source), node(target), relation, certain, line, file_nodes[file])
        for source, relation, target, certain, file, line in collector.edges
    ]
    return [collector.components[key] for key in nodes], np.array(rows, np.int64).reshape(-1, 6)
