"""The pages that a manifest would select, as the head of a pack."""

import re

from msgspec.structs import replace

from domain.knowledge.shortlist import Ask, Verdict, shortlist
from domain.packs.candidate import Subject, cite_passage
from domain.packs.query import Governing
from projections.knowledge.pages import Knowledge
from projections.packs.subjects import describe_node

_KEY_HEADING = re.compile(r"(^|: )(decision( outcome)?|solution)$", re.IGNORECASE)
"""The heading of the passage that stands for a page too long to show whole."""


def governing(knowledge: Knowledge, task: str, paths: tuple[str, ...]) -> list[Governing]:
    """Each selected page, with the forms in which a pack can show it."""
    if not knowledge.page_set.pages:
        return []
    return [
        _as_governing(knowledge, one)
        for one in shortlist(knowledge.page_set, Ask(task, paths)).selected
    ]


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
