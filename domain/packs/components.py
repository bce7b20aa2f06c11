"""What the map adds to a pack: the components beside the best code, and their generated docs."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from domain.packs import weights as w
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus, Shape
from domain.packs.scoring import Ranked, scored


def beside(corpus: Corpus, best: Mapping[int, Candidate]) -> dict[int, Ranked]:
    """The endpoints, data, services and outside systems one edge from the best candidates."""
    nodes = np.fromiter(islice(best, w.COMPONENT_NEIGHBOURS), int)
    steps = corpus.steps(nodes)
    found: dict[int, Ranked] = {}
    reaching = np.flatnonzero(corpus.nodes.shape[steps.node] >= Shape.SERVICE)
    for step in reaching[np.argsort(steps.origin[reaching], kind="stable")]:
        if (node := int(steps.node[step])) not in found and len(found) < w.MOST_COMPONENTS:
            neighbour = best[nodes[steps.origin[step]]]
            penalty = 1 if steps.certain[step] else 1 / w.POSSIBLE_EDGE
            signals = {w.BESIDE: neighbour.score, w.IS_COMPONENT: penalty}
            found[node] = Ranked(scored(corpus.describe(node), signals), (neighbour.citation,))
    return found


def docs(corpus: Corpus, best: Mapping[int, Candidate]) -> Iterator[Ranked]:
    """Sections of the pages of the modules and services that the best candidates are in."""
    pages: dict[int, Candidate] = {}
    for node, candidate in islice(best.items(), w.COMPONENT_NEIGHBOURS):
        for page in corpus.pages_for(node):
            pages.setdefault(page, candidate)
    offered = {candidate.blob for candidate in best.values() if candidate.kind == "passage"}
    sections = (
        Ranked(scored(section, {w.DESCRIBES: lead.score, w.IS_DOC: 1}), (lead.citation,))
        for page, lead in islice(pages.items(), w.MOST_PAGES)
        for section, quotes in corpus.sections(page)
        if quotes not in offered
    )
    return islice(sections, w.MOST_SECTIONS)
