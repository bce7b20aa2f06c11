"""The pack rule, from end to end."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from domain.pack import block
from domain.pack.admission import admit
from domain.pack.block import Framing, Reader
from domain.pack.candidate import Candidate
from domain.pack.corpus import Corpus
from domain.pack.query import Query
from domain.pack.ranking import rank


class Packed(NamedTuple):
    block: str
    framing: Framing
    candidates: tuple[Candidate, ...]
    size_bytes: int
    included: dict[str, int]
    omitted: dict[str, int]
    withheld: int


def pack(corpus: Corpus, query: Query, budget_bytes: int, read: Reader) -> Packed:
    """The same corpus, query and budget always give the same bytes."""
    ranked, counts, withheld = rank(corpus, query, budget_bytes)
    repositories = {one.candidate.repository for one in ranked} - {None}
    heading = partial(block.heading, name_repository=len(repositories) > 1)
    candidates = admit(ranked, budget_bytes, heading, read)
    items = [candidate for candidate in candidates if candidate.form]
    included = Counter(item.kind for item in items)
    omitted = dict(sorted((counts - included).items()))
    framing = Framing(block.OPENING, tuple(map(heading, items)), block.closing(len(items), omitted))
    return Packed(
        block=block.assemble(framing, items, read),
        framing=framing,
        candidates=tuple(candidates),
        size_bytes=sum(item.size_bytes for item in items),
        included=dict(sorted(included.items())),
        omitted=omitted,
        withheld=withheld,
    )
