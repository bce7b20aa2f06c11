"""Approved notes and the pages that govern a task lead its pack. Withdrawn pages never enter."""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict, replace

from domain.packs.block import Reader, body, one_line, quote
from domain.packs.candidate import Candidate
from domain.packs.corpus import Address
from domain.packs.query import Governing, Query
from domain.packs.scoring import Ranked
from domain.packs.weights import GOVERNING_SHARE

PRECEDENCE = (
    "Governing pages come first: project, then domain, then global. "
    "Where two conflict, the higher tier wins.\n\n"
)


def lead(
    query: Query,
    ranked: Sequence[Ranked],
    budget_bytes: int,
    heading: Callable[[Candidate], str],
    read: Reader,
) -> list[Candidate]:
    """A candidate for each note and page, in the fullest form that fits. They outscore the rest.

    Notes and pages each have their share, so that neither crowds the other out.
    """
    above = max((one.candidate.score for one in ranked), default=0) + len(query.pages)
    is_all = query.occasion == "change"
    room = budget_bytes if is_all else int(GOVERNING_SHARE * budget_bytes)
    notes = _fitted(query, query.notes, above + len(query.notes), room, heading, read)
    room = min(room, budget_bytes - sum(one.size_bytes for one in notes))
    return [*notes, *_fitted(query, query.pages, above, room, heading, read)]


def _fitted(
    query: Query,
    governing: Sequence[Governing],
    above: float,
    room: int,
    heading: Callable[[Candidate], str],
    read: Reader,
) -> list[Candidate]:
    pages: list[Candidate] = []
    texts = set()
    for place, (forms, reason, _) in enumerate(governing):
        score = round(above - place, 3)
        options = [
            Candidate(**asdict(form), score=score, reason=reason, signals={"governs": score})
            for form in forms
        ]
        for option in options:
            text = body(item := replace(option, form="source"), read)
            size = len((heading(item) + notes_of(item, query) + text).encode())
            if text in texts:
                break
            if size <= room:
                pages.append(replace(item, size_bytes=size))
                texts.add(text)
                room -= size
                break
        else:
            pages += options[:1]
    return pages


def notes_of(item: Candidate, query: Query) -> str:
    """The lines that go under the heading of a page that is shown in part."""
    partial = (one for one in query.pages if one.forms and item.citation != one.forms[0].citation)
    notes = next((one.notes for one in partial if item.citation == one.forms[-1].citation), ())
    return "".join(f"{quote(one_line(note))}\n" for note in notes if item.kind == "page")


def is_displaced(candidate: Candidate, query: Query, pages: Sequence[Candidate]) -> bool:
    """Whether it is from a withdrawn page, or repeats one that leads."""
    if Address(candidate.repository, candidate.path or "") in query.withdrawn:
        return True
    return any(
        page.shown[0] <= candidate.lines[1] and candidate.lines[0] <= page.shown[1]
        for page in pages
        if page.blob == candidate.blob and page.shown and candidate.lines
    )
