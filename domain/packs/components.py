"""What the map adds to a pack: the components beside the best code, and their generated docs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from domain.packs import weights as w
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus, Shape
from domain.packs.scoring import Ranked, Weights, all_scored, scored
from domain.text.paths import Purpose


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


def holders(corpus: Corpus, nodes: Iterable[int]) -> dict[int, int]:
    """The modules and services that these nodes are in, each with the first node that is."""
    found: dict[int, int] = {}
    for node in nodes:
        for holder in corpus.pages_for(node):
            found.setdefault(holder, node)
    return found


def places(corpus: Corpus, nodes: Sequence[int]) -> dict[int, int]:
    """What an added node may be tied to: these nodes, and their files, modules and services."""
    files = {int(corpus.nodes.file[node]): node for node in reversed(nodes)}
    return {node: node for node in nodes} | files | holders(corpus, nodes)


def withheld_at(corpus: Corpus, nodes: Sequence[int]) -> int:
    return corpus.withheld(np.fromiter(places(corpus, nodes[: w.COMPONENT_NEIGHBOURS]), int))


def added_to(corpus: Corpus, best: Mapping[int, Candidate]) -> list[Ranked]:
    """The added nodes that are tied to the best candidates, or to what those are in."""
    if not len(corpus.parts[Purpose.KNOWLEDGE].nodes):
        return []
    inside = places(corpus, list(islice(best, w.COMPONENT_NEIGHBOURS)))
    steps, leads = corpus.steps(np.fromiter(inside, int)), list(inside.values())
    found: dict[int, Ranked] = {}
    for origin, node in sorted(zip(steps.origin.tolist(), steps.node.tolist(), strict=True)):
        is_new = node not in best and node not in found and len(found) < w.MOST_COMPONENTS
        if is_new and corpus.nodes.shape[node] == Shape.ADDED:
            lead = best[leads[origin]]
            signals = {w.TIED: lead.score, w.IS_TIED: 1}
            found[node] = Ranked(scored(corpus.describe(node), signals), (lead.citation,))
    return list(found.values())


def docs(corpus: Corpus, best: Mapping[int, Candidate]) -> Iterator[Ranked]:
    """Sections of the pages of the modules and services that the best candidates are in."""
    inside = holders(corpus, islice(best, w.COMPONENT_NEIGHBOURS))
    pages = {page: best[node] for page, node in inside.items()}
    offered = {candidate.blob for candidate in best.values() if candidate.kind == "passage"}
    sections = [
        (section, lead)
        for page, lead in islice(pages.items(), w.MOST_PAGES)
        for section, quotes in corpus.sections(page)
        if quotes not in offered
    ][: w.MOST_SECTIONS]
    scores = np.array([lead.score for _, lead in sections])
    signals = {w.DESCRIBES: scores, w.IS_DOC: np.ones(len(scores))}
    candidates = all_scored([section for section, _ in sections], signals, Weights())
    for candidate, (_, lead) in zip(candidates, sections, strict=True):
        yield Ranked(candidate, (lead.citation,))
