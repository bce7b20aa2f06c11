"""Recording that a source retires other pages, which is how the runs that read them find out."""

from datetime import date
from typing import TYPE_CHECKING

from domain.entities.source import SOURCE, Source, plain_text
from domain.knowledge.layout import RECORD_LINES
from domain.knowledge.page import Page
from domain.knowledge.page_set import PageSet
from domain.maps.outline import frontmatter_of
from domain.runs import succession
from domain.runs.succession import SuccessionDeclared

if TYPE_CHECKING:
    from application.core.session import Reading


def successor_events(session: "Reading", id: str, source: Source) -> list[SuccessionDeclared]:
    """The event that follows a source's save, if it says that it supersedes a page."""
    from domain.knowledge.records.references import (
        may_supersede,
    )  # its patterns are slow to compile

    if not may_supersede(_top_of(source)):
        return []
    page = page_of(session, id, source)
    # A successor that has lapsed still retires, so the date makes no difference.
    targets = PageSet([page], date.min).retired_by(page)
    version = session.revision(SOURCE, id).version
    return succession.saved(page, targets, source=id, version=version, collection=source.collection)


def page_of(session: "Reading", id: str, source: Source) -> Page:
    """Read only the top of a page (names, links, status), since the writer lock may be held."""
    return session.read_page(source.path or id, _top_of(source), source.kind, source.title)


def _top_of(source: Source) -> str:
    """A source's frontmatter, and the first lines after it."""
    lines = plain_text(source).split("\n")
    _, end = frontmatter_of(lines) or (0, 0)
    return "\n".join(lines[: max(end, RECORD_LINES)])
