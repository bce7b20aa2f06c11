"""A task that only asks who calls a name gets a line for each caller, and no code."""

import numpy as np
from msgspec.structs import replace

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Field, Relation, Shape
from domain.packs.scoring import Ranked, scored


def of(corpus: Corpus, name: str) -> list[Ranked]:
    """The edges that lead to the name or its members: from code before tests, certain first."""
    _, defined = corpus.holders(Field.EXACT_NAME, [name] if name else [])
    if not len(defined):
        return []
    nodes = corpus.nodes
    classes = defined[nodes.shape[defined] == Shape.CLASS]
    targets = np.union1d(defined, np.flatnonzero(np.isin(nodes.parent, classes)))
    steps = corpus.steps(targets)
    is_use = np.isin(steps.relation, [Relation.DEPENDS_ON, Relation.TESTS, Relation.HANDLES])
    is_use &= ~np.isin(steps.node, targets)
    order = np.lexsort((steps.edge, steps.node, ~steps.certain, nodes.purpose[steps.node]))
    of_caller: dict[int, int] = {}
    for step in order[(is_use & ~steps.outgoing)[order]].tolist():
        of_caller.setdefault(steps.node.item(step), step)
    found = []
    for place, (caller, step) in enumerate(of_caller.items()):
        doubt = "" if steps.certain[step] else " (possibly)"
        edge = corpus.describe_edge(steps.edge.item(step))
        named = replace(edge, name=f"{corpus.describe(caller).name}{doubt}".strip())
        worth = w.LEAD + w.LEADER_STEP * (len(of_caller) - place)
        found.append(Ranked(scored(named, {w.USES_NAME: worth})))
    return found
