"""What a branch has changed: the parts that hold its lines, then their callers and their tests."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Ints, Nodes, Relation, Shape, is_part
from domain.packs.leaders.leader import NO_PART, Leader, in_turn, line_of, owners_of_lines, parts_of
from domain.packs.query import ChangedFile
from domain.text.paths import Purpose


def leaders(corpus: Corpus, files: Sequence[ChangedFile]) -> list[Leader]:
    """Changed code, most lines first; its callers; tests; and last, changed prose and data."""
    if not files:
        return []
    touched = [leader for file in files for leader in _touched(corpus, file)]
    touched.sort(key=lambda one: (one.signal != w.CHANGED, -len(one.lines), one.node))
    code, tests, rest = ([one for one in touched if _sort(corpus, one) == n] for n in range(3))
    changed = [one for one in code if one.signal == w.CHANGED][: w.MOST_LEADERS]
    callers = _users(corpus, changed, Relation.DEPENDS_ON, w.CALLS_CHANGED)
    tests += _users(corpus, changed, Relation.TESTS, w.TESTS_CHANGED)
    # A private helper has no test of its own, and is tested through what calls it.
    tests = tests or _users(corpus, callers, Relation.TESTS, w.TESTS_CALLER)
    return [*code, *in_turn([tests, callers]), *rest]


def _sort(corpus: Corpus, leader: Leader) -> int:
    """0 for code and configuration, 1 for a test, and 2 for any other text."""
    purpose = corpus.nodes.purpose[leader.node]
    if purpose == Purpose.TEST or corpus.nodes.shape[leader.node] == Shape.TEST:
        return 1
    return 0 if purpose in (Purpose.SOURCE, Purpose.OTHER) else 2


def _touched(corpus: Corpus, changed: ChangedFile) -> Iterator[Leader]:
    """A file whose only changes are outside its parts, as imports are, gives the nearest part."""
    for file in corpus.locate([changed.address]).tolist():
        owners = owners_of_lines(corpus.nodes, file)
        if not len(owned := np.flatnonzero(owners != NO_PART)):
            continue
        lines = _lines_by_part(corpus, file, owners, changed)
        for line in changed.removed_before:
            below = int(owners[_nearest(owned, line)])
            if (holder := _around_gap(corpus.nodes, below, line)) is not None:
                lines[holder].add(line)
        yield from (Leader(part, w.CHANGED, tuple(sorted(own))) for part, own in lines.items())
        places = [*changed.removed_before, *(first for first, _ in changed.lines)]
        if places and not lines:
            line = _nearest(owned, places[0])
            yield Leader(int(owners[line]), w.BESIDE_CHANGE, (line,))


def _nearest(lines: Ints, line: int) -> int:
    """The first of the sorted lines from this one on, or else the last."""
    return int(lines[min(int(lines.searchsorted(line)), len(lines) - 1)])


def _lines_by_part(
    corpus: Corpus, file: int, owners: Ints, changed: ChangedFile
) -> defaultdict[int, set[int]]:
    """A line belongs to the innermost part around it, or to the part that it is a comment on."""
    is_changed = np.zeros(len(owners), bool)
    for first, last in changed.lines:
        is_changed[first : last + 1] = True
    found: defaultdict[int, set[int]] = defaultdict(set)
    for part in parts_of(corpus.nodes, file):
        first = int(corpus.nodes.first_line[part])
        for line in range(max(first - corpus.comment_lines(part), 1), first):
            if is_changed[line]:
                found[part].add(first)
                is_changed[line] = False
    for line in np.flatnonzero(is_changed & (owners != NO_PART)).tolist():
        found[int(owners[line])].add(line)
    return found


def _around_gap(nodes: Nodes, part: int, line: int) -> int | None:
    """The innermost of a part and its parents that holds both this line and the one above it."""
    while nodes.shape[part] != Shape.FILE:
        if nodes.first_line[part] < line <= nodes.last_line[part]:
            return part
        part = int(nodes.parent[part])
    return None


def _users(
    corpus: Corpus, used: Sequence[Leader], relation: Relation, signal: w.Signal
) -> list[Leader]:
    """A few users of each, the certain ones first. Each has one before any has two."""
    nodes, targets = corpus.nodes, np.array([one.node for one in used], int)
    steps = corpus.steps(targets)
    is_user = ~steps.outgoing & (steps.relation == relation) & is_part(nodes.shape[steps.node])
    is_user &= ~np.isin(steps.node, targets)
    if relation == Relation.DEPENDS_ON:
        is_user &= nodes.purpose[steps.node] == Purpose.SOURCE
    order = np.lexsort((steps.node, ~steps.certain))
    of_each = [
        order[(is_user & (steps.origin == at))[order]][: w.USERS_OF_CHANGED].tolist()
        for at in range(len(targets))
    ]
    lines: dict[int, tuple[int, ...]] = {}
    for step in in_turn(of_each):
        if (user := int(steps.node[step])) in lines or len(lines) < w.MOST_LEADERS:
            lines[user] = (*lines.get(user, ()), *line_of(corpus, int(steps.edge[step]), user))
    return [Leader(user, signal, tuple(sorted(set(own)))) for user, own in lines.items()]
