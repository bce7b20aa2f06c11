"""The parts that lead a pack because of the kind of task, whatever their signals say."""

from collections.abc import Mapping, Sequence

from domain.packs import weights as w
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus
from domain.packs.leaders import chain, changes, name
from domain.packs.leaders.leader import Leader
from domain.packs.query import Query
from domain.packs.scoring import scored

__all__ = ["Leader", "find", "put_first"]


def find(corpus: Corpus, query: Query) -> list[Leader]:
    """The leaders in order, each node once. Most tasks have none."""
    found: dict[int, Leader] = {}
    for leader in (
        *changes.leaders(corpus, query.changes),
        *chain.leaders(corpus, query.question),
        *name.leaders(corpus, query.task.bare_name),
        *name.assignments(corpus, query.task.sought_value),
    ):
        found.setdefault(leader.node, leader)
    return list(found.values())


def put_first(
    corpus: Corpus, leaders: Sequence[Leader], others: Mapping[int, Candidate]
) -> dict[int, Candidate]:
    """The leaders and then the other candidates, by node. A leader's one share is its score."""
    last = max((one.score for one in others.values()), default=0) + w.LEAD
    first = {
        node: scored(corpus.describe(node), {signal: last + w.LEADER_STEP * (len(leaders) - place)})
        for place, (node, signal, _) in enumerate(leaders, 1)
    }
    return first | {node: one for node, one in others.items() if node not in first}
