"""Holding a peer to the bytes that a pack may use."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate

from application.packs.evaluation import Answer
from domain.maps.facts import Lines

BUDGET_BYTES = 12_000


def within_budget(
    offered: Iterable[tuple[str, Lines]],
    read: Callable[[str], bytes],
    budget_bytes: int = BUDGET_BYTES,
) -> Answer:
    """What a reader who stops at the budget has seen. The files after that keep their rank.

    A range costs its text and one line for its path.
    """
    lines_of = cache(lambda path: read(path).removesuffix(b"\n").split(b"\n"))

    def seen() -> Iterator[tuple[str, Lines | None]]:
        spent = 0
        for path, (first, last) in offered:
            lines = lines_of(path)[first - 1 : last] if spent < budget_bytes else []
            totals = list(accumulate((len(line) + 1 for line in lines), initial=len(path) + 1))
            count = sum(spent + total <= budget_bytes for total in totals[1:])
            yield path, (first, first + count - 1) if count else None
            spent += totals[-1]

    return list(seen())
