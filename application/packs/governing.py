"""The pages that a manifest would select, as the head of a pack."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from domain.knowledge.page_set import UNREADABLE
from domain.knowledge.shortlist import Ask, Shortlist, Verdict, shortlist
from domain.packs.candidate import Subject, cite_passage
from domain.packs.query import Governing
from domain.wording import counted
from projections.knowledge.pages import Knowledge
from projections.packs.subjects import describe_node

NAMED_UNREADABLE = 5
"""A pack names this many unreadable pages, those nearest to its task, and counts the rest."""

_KEY_HEADING = re.compile(r"(^|: )(decision( outcome)?|solution)$", re.IGNORECASE)
"""The heading of the passage that stands for a page too long to show whole."""


def pages_for(knowledge: Knowledge, task: str, paths: tuple[str, ...]) -> Shortlist:
    if not knowledge.page_set.pages:
        return Shortlist([], [], [])
    return shortlist(knowledge.page_set, Ask(task, paths))


def governing(knowledge: Knowledge, pages: Shortlist) -> list[Governing]:
    """Each selected page, with the forms in which a pack can show it."""
    return [_as_governing(knowledge, one) for one in pages.selected]


def unreadable(pages: Shortlist) -> Iterator[str]:
    """A warning for each page that is left out because nobody can tell whether it holds."""
    left_out = [one for one in pages.excluded if one.reason.startswith(UNREADABLE)]
    for one in left_out[:NAMED_UNREADABLE]:
        yield f"{one.page.path} is left out: {one.reason.removeprefix(UNREADABLE)}."
    if rest := left_out[NAMED_UNREADABLE:]:
        yield f"The same goes for {counted(len(rest), 'more page')}, which `satchel lint` lists."


def _as_governing(knowledge: Knowledge, verdict: Verdict) -> Governing:
    page = verdict.page
    indexed, file = knowledge.document_of(page)
    facts = indexed.facts(file.facts)
    status = "; ".join([f"{verdict.tier} {page.type}", *verdict.warnings])

    def labelled(subject: Subject) -> Subject:
        return replace(subject, name=f"{subject.name or page.stem} ({status})")

    if not facts.parts:  # it has no text, or that has been erased
        return Governing((), verdict.reason)
    key_parts = [index for index, part in enumerate(facts.parts) if _KEY_HEADING.search(part.name)]
    key_passage = describe_node(
        page.repository, file, facts, key_parts[0] if key_parts else 0, "page"
    )
    whole = replace(
        key_passage,
        citation=cite_passage(page.repository, file.path, 0),
        name=page.title,
        lines=(facts.parts[0].lines[0], facts.parts[-1].lines[1]),
    )
    return Governing((labelled(whole), labelled(key_passage)), verdict.reason, page.notes)
