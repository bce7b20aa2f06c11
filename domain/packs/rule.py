"""The pack rule, from end to end."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from domain.packs import block, pages
from domain.packs.admission import admit
from domain.packs.block import Framing, Reader
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus
from domain.packs.query import Query
from domain.packs.ranking import rank
from domain.packs.scoring import Ranked
from domain.packs.weights import KEPT_CANDIDATES


class Draft(NamedTuple):
    """A pack that has been computed and not yet recorded."""

    block: str
    framing: Framing
    candidates: tuple[Candidate, ...]
    items: tuple[Candidate, ...]
    """The candidates that were admitted."""
    size_bytes: int
    included: dict[str, int]
    omitted: dict[str, int]
    withheld: int


def pack(corpus: Corpus, query: Query, budget_bytes: int, read: Reader) -> Draft:
    """The same corpus, query and budget always give the same bytes."""
    ranked, counts, withheld = rank(corpus, query, budget_bytes)
    repositories = {one.candidate.repository for one in ranked} - {None}
    heading = partial(block.heading, name_repository=len(repositories) > 1)
    leading = pages.lead(query, ranked, budget_bytes, heading, read)
    rest = [one for one in ranked if not pages.is_displaced(one.candidate, query, leading)]
    rest = _chosen_first(rest, query.model_choice)
    counts += _kinds([*leading, *(one.candidate for one in rest)])
    counts -= _kinds(one.candidate for one in ranked)
    room = budget_bytes - sum(page.size_bytes for page in leading)
    candidates = leading + admit(rest[: KEPT_CANDIDATES - len(leading)], room, heading, read)
    items = tuple(candidate for candidate in candidates if candidate.form)
    included = _kinds(items)
    omitted = dict(sorted((counts - included).items()))
    opening = block.OPENING + pages.PRECEDENCE * (included["page"] > 1)
    headings = tuple(heading(item) + pages.notes_of(item, query) for item in items)
    framing = Framing(opening, headings, block.closing(len(items), omitted))
    return Draft(
        block=block.assemble(framing, items, read),
        framing=framing,
        candidates=tuple(candidates),
        items=items,
        size_bytes=sum(item.size_bytes for item in items),
        included=dict(sorted(included.items())),
        omitted=omitted,
        withheld=withheld,
    )


def _chosen_first(ranked: list[Ranked], choice: Sequence[str]) -> list[Ranked]:
    """Move a model's choice to the front. A citation that the rule did not find is ignored."""
    found = {one.candidate.citation: one.candidate for one in reversed(ranked)}
    chosen = [replace(found[one], reason="chosen by the model") for one in choice if one in found]
    return [*map(Ranked, chosen), *(one for one in ranked if one.candidate.citation not in choice)]


def _kinds(candidates: Iterable[Candidate]) -> Counter[str]:
    return Counter(candidate.kind for candidate in candidates)
