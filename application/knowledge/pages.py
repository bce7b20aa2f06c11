"""Looking into the pages that a workspace holds."""

from typing import Annotated

from msgspec import Meta

from application.core.context import Context
from application.core.session import reading
from application.knowledge.scope import Consult, knowledge_of
from domain.knowledge.lint import Report, lint
from domain.knowledge.page_set import PageSet
from domain.knowledge.threads import Thread, thread


class GetThread(Consult, frozen=True):
    id: Annotated[str, Meta(min_length=1, max_length=4096)]
    """A conversation's session, a pull request's number, or any name of a page."""


def get_thread(context: Context, request: GetThread) -> Thread:
    """Show everything one link from a conversation, a pull request or a page."""
    return thread(_page_set(context, request), request.id)


def lint_pages(context: Context, request: Consult) -> Report:
    """Check the frontmatter, scope, status, dates, links and ids of the pages."""
    return lint(_page_set(context, request), receipts={})


def _page_set(context: Context, request: Consult) -> PageSet:
    return knowledge_of(reading(context, request), request).page_set.without_copies()
