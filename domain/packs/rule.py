"""The pack rule, from end to end."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from domain.packs import block, pages
from domain.packs.admission import Admitted, admit
from domain.packs.block import Framing, Reader
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus
from domain.packs.excerpts.offer import Offer
from domain.packs.query import Query
from domain.packs.ranking import rank
from domain.packs.scoring import Ranked
from domain.packs.weights import KEPT_CANDIDATES


class Draft(NamedTuple):
    """A pack that has been computed and not yet recorded."""

    block: str
    framing: Framing
    ranked: tuple[Candidate, ...]
    """Each symbol once and whole, before any was admitted."""
    candidates: tuple[Candidate, ...]
    items: tuple[Candidate, ...]
    """The candidates that were admitted."""
    size_bytes: int
    included: dict[str, int]
    omitted: dict[str, int]
    withheld: int
    confidence: float


def pack(corpus: Corpus, query: Query, budget_bytes: int, read: Reader) -> Draft:
    """The same corpus, query and budget always give the same bytes."""
    ranking = rank(corpus, query, budget_bytes)
    repositories = {one.candidate.repository for one in ranking.kept} - {None}
    heading = partial(block.heading, name_repository=len(repositories) > 1)
    leading = pages.lead(query, ranking.kept, budget_bytes, heading, read)
    rest = [one for one in ranking.kept if not pages.is_displaced(one.candidate, query, leading)]
    rest = _chosen_first(rest, query.model_choice)
    admitted = admit(
        rest,
        Offer(corpus, query, ranking, heading),
        {*query.model_choice, *ranking.leading_citations},
        budget_bytes - sum(page.size_bytes for page in leading),
        heading,
        read,
    )
    left_out = [one.candidate for one in rest if one.candidate.citation not in admitted.shown]
    candidates = _kept([*leading, *_in_order(admitted, left_out, query.model_choice)])
    items = tuple(candidate for candidate in candidates if candidate.form)
    unseen = _kinds([*left_out, *(page for page in leading if not page.form)]) + ranking.unkept
    included, omitted = _kinds(items), dict(sorted(unseen.items()))
    framing = Framing(
        opening=block.OPENING + pages.PRECEDENCE * (included["page"] > 1),
        headings=tuple(heading(item) + pages.notes_of(item, query) for item in items),
        closing=block.closing(len(items), omitted),
        order=block.reading_order(items),
    )
    return Draft(
        block=block.assemble(framing, items, read),
        framing=framing,
        ranked=tuple(one.candidate for one in rest),
        candidates=candidates,
        items=items,
        size_bytes=sum(item.size_bytes for item in items),
        included=dict(sorted(included.items())),
        omitted=omitted,
        withheld=ranking.withheld,
        confidence=ranking.confidence if items else 0,
    )


def _chosen_first(ranked: list[Ranked], choice: Sequence[str]) -> list[Ranked]:
    """Move a model's choice to the front. A citation that the rule did not find is ignored."""
    found = {one.candidate.citation: one.candidate for one in reversed(ranked)}
    chosen = [Ranked(found[citation]) for citation in choice if citation in found]
    return [*chosen, *(one for one in ranked if one.candidate.citation not in choice)]


def _in_order(
    admitted: Admitted, left_out: list[Candidate], choice: Sequence[str]
) -> list[Candidate]:
    """Best first, but for a model's choice. The excerpts of one symbol keep their lines' order."""
    found = sorted(
        [*admitted.items, *left_out], key=lambda one: (-one.score, one.path or "", one.lines or ())
    )
    chosen = sorted(
        (one for one in found if one.citation in choice), key=lambda one: choice.index(one.citation)
    )
    return [
        *(replace(one, reason="chosen by the model") for one in chosen),
        *(one for one in found if one.citation not in choice),
    ]


def _kept(candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """Every item, and as many of the best others as a selection has room for."""
    others = [place for place, one in enumerate(candidates) if not one.form]
    dropped = set(others[max(KEPT_CANDIDATES - len(candidates) + len(others), 0) :])
    return tuple(one for place, one in enumerate(candidates) if place not in dropped)


def _kinds(candidates: Iterable[Candidate]) -> Counter[str]:
    return Counter(candidate.kind for candidate in candidates)
