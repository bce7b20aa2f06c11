"""The pack rule, from end to end."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from domain.packs import block, callers, pages
from domain.packs import weights as w
from domain.packs.admission import Admitted, admit, admit_in_order
from domain.packs.block import Framing, Reader
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus
from domain.packs.earlier import Earlier
from domain.packs.excerpts.offer import Offer
from domain.packs.query import Query
from domain.packs.ranking import Ranking, rank
from domain.packs.scoring import Ranked
from domain.text.paths import path_mark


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
    ranking = _ranking(corpus, query, budget_bytes)
    repositories = {one.candidate.repository for one in ranking.kept} - {None}
    heading = partial(block.heading, name_repository=len(repositories) > 1)
    earlier = Earlier(query.given, read)
    leading = pages.lead(query, ranking.kept, budget_bytes, heading, read)
    rest = [one for one in ranking.kept if not pages.is_displaced(one.candidate, query, leading)]
    rest = _chosen_first(rest, query.model_choice)
    room = budget_bytes - sum(page.size_bytes for page in leading)
    if query.task.called_name and query.occasion != "more":
        room = min(room, w.CALLERS_BYTES)
    if query.occasion == "more":
        rest = [Ranked(one) for one, _ in rest if not earlier.has_whole(one)]
    if query.occasion == "more" or not ranking.nodes:
        admitted = admit_in_order(rest, room, heading, read)
    else:
        insisted = {*query.model_choice, *ranking.leading_citations}
        admitted = admit(
            rest, Offer(corpus, query, ranking, heading), insisted, room, heading, read
        )
    left_out = [one.candidate for one in rest if one.candidate.citation not in admitted.shown]
    every = [*leading, *_in_order(admitted, left_out, query.model_choice)]
    new, repeated = _new(every, query, earlier, heading)
    candidates = _kept(new)
    items = tuple(candidate for candidate in candidates if candidate.form)
    unseen = _kinds(one for one in new if not one.form) + ranking.unkept
    included, omitted = _kinds(items), dict(sorted(unseen.items()))
    framing = Framing(
        opening=block.OPENING + pages.PRECEDENCE * (included["page"] > 1) + _subject(query, items),
        headings=tuple(heading(item) + pages.notes_of(item, query) for item in items),
        closing=block.closing(len(items), omitted, repeated),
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


def _ranking(corpus: Corpus, query: Query, budget_bytes: int) -> Ranking:
    """One that has no nodes is of callers, or of nothing."""
    ranking = rank(corpus, query, budget_bytes)
    nothing = ranking._replace(kept=[], unkept=Counter(), nodes={}, matched={}, leaders=[])
    if calls := callers.of(corpus, query.task.called_name):
        kept, others = calls[: w.KEPT_CANDIDATES], calls[w.KEPT_CANDIDATES :]
        unkept = _kinds(one.candidate for one in others)
        return nothing._replace(kept=kept, unkept=unkept, confidence=w.LED_CONFIDENCE)
    is_weak = query.occasion == "prompt" and ranking.confidence < w.UNASKED_CONFIDENCE
    is_unknown_name = query.task.called_name and not ranking.leaders
    return nothing if is_weak or is_unknown_name else ranking


def _subject(query: Query, items: Sequence[Candidate]) -> str:
    has_callers = any(one.kind == "edge" and w.USES_NAME.name in one.signals for one in items)
    return f"Callers of {query.task.called_name}:\n" if has_callers else ""


def _new(
    candidates: Sequence[Candidate],
    query: Query,
    earlier: Earlier,
    heading: Callable[[Candidate], str],
) -> tuple[list[Candidate], int]:
    """Without what is outdated or was given earlier, and how many items were given earlier.

    The room that this frees stays free: what ranks lower is no better for being new.
    """
    new, repeated = list[Candidate](), 0
    for one in candidates:
        if query.outdated and one.repository and path_mark(one.path or "") in query.outdated:
            new.append(replace(one, form=None, size_bytes=0))
        elif one.form:
            new += (pieces := earlier.new_in(one, heading))
            repeated += not pieces
        else:
            new.append(one)
    return new, repeated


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
    dropped = set(others[max(w.KEPT_CANDIDATES - len(candidates) + len(others), 0) :])
    return tuple(one for place, one in enumerate(candidates) if place not in dropped)


def _kinds(candidates: Iterable[Candidate]) -> Counter[str]:
    return Counter(candidate.kind for candidate in candidates)
