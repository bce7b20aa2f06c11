"""Recording that a source retires other pages, which is how the runs that read them find out."""

from datetime import date
from typing import TYPE_CHECKING

from domain.entities.source import SOURCE, Source, plain_text
from domain.knowledge.page import Page, slug
from domain.knowledge.page_set import PageSet
from domain.maps.passages import frontmatter_of
from domain.runs import succession
from domain.runs.succession import SuccessionDeclared

if TYPE_CHECKING:
    from application.core.session import Reading

STATUS_LINES = 200
"""How far past its frontmatter a decision record is read for its status."""


def successor_events(session: "Reading", id: str, source: Source) -> list[SuccessionDeclared]:
    """The event that follows a source's save, if its frontmatter says `supersedes`."""
    frontmatter, _ = _top_of(source)
    if "supersedes" not in slug(frontmatter):
        return []
    page = page_of(session, id, source)
    # A successor that has lapsed still retires, so the date makes no difference.
    targets = PageSet([page], date.min).retired_by(page)
    version = session.revision(SOURCE, id).version
    return succession.saved(page, targets, source=id, version=version, collection=source.collection)


def page_of(session: "Reading", id: str, source: Source) -> Page:
    """Read only the top of a page (names, links, status), since the writer lock may be held."""
    top = "\n".join(_top_of(source))
    return session.read_page(source.path or id, top, source.kind, source.title)


def _top_of(source: Source) -> tuple[str, str]:
    """A source's frontmatter, and the first lines after it."""
    lines = plain_text(source).split("\n")
    _, end = frontmatter_of(lines) or (0, 0)
    return "\n".join(lines[:end]), "\n".join(lines[end : end + STATUS_LINES])
