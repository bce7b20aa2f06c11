"""From every file's findings to a map's landmarks and their edges."""

from collections.abc import Sequence

import numpy as np

from domain.packs.corpus import Ints
from domain.text.paths import Purpose
from projections.graph.components.component import Component, Survey
from projections.graph.components.endpoints import survey_endpoints
from projections.graph.components.entities import survey_entities
from projections.graph.components.services import survey_services
from projections.graph.linking.names import Symbol
from projections.graph.linking.resolved_clues import Finding


def survey(
    paths: Sequence[str], purposes: Sequence[Purpose], findings: Sequence[Finding], offsets: Ints
) -> tuple[list[Component], Ints]:
    """The landmarks in the order of their keys, and their edges as `connect` takes them.

    `offsets` has each file's node, and then the number that the first landmark gets.
    """
    found = Survey(paths, findings)
    survey_endpoints(found, survey_services(found, purposes), purposes)
    survey_entities(found)
    *file_nodes, first = offsets.tolist()
    nodes = {key: first + number for number, key in enumerate(sorted(found.components))}

    def node(end: Symbol | str) -> int:
        return nodes[end] if isinstance(end, str) else int(file_nodes[end.file] + 1 + end.part)

    rows = [
        (node(source), node(target), relation, certain, line, file_nodes[file])
        for source, relation, target, certain, file, line in found.ties
    ]
    return [found.components[key] for key in nodes], np.array(rows, np.int64).reshape(-1, 6)
