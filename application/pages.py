"""Looking into the pages that a workspace holds."""

from typing import Annotated

from msgspec import Meta

from application.context import Context
from application.library import Consult, library_of
from application.workspace import reading
from domain.wiki.lint import Report, lint
from domain.wiki.threads import Thread, thread
from domain.wiki.wiki import Wiki


class GetThread(Consult, frozen=True):
    id: Annotated[str, Meta(min_length=1, max_length=4096)]
    """A conversation's session, a pull request's number, or any name of a page."""


def get_thread(context: Context, request: GetThread) -> Thread:
    """Show everything one link from a conversation, a pull request or a page."""
    return thread(_wiki(context, request), request.id)


def lint_pages(context: Context, request: Consult) -> Report:
    """Check the frontmatter, scope, status, dates, links and ids of the pages."""
    return lint(_wiki(context, request), receipts={})


def _wiki(context: Context, request: Consult) -> Wiki:
    return library_of(reading(context, request), request).wiki.without_copies()
