"""Opening a citation, and checking those in an answer."""

from msgspec import Struct

from application.context import Context, Request
from application.runs import start_of
from application.selections import reader, selection_row
from application.workspace import reading
from domain.blob import from_blob
from domain.errors import NotFound
from domain.facts import Lines
from domain.identity import Id
from domain.pack.block import excerpt
from domain.pack.candidate import Form, citations_in
from domain.selection import Choice


class OpenCitation(Request, frozen=True):
    citation: Id
    selection: Id | None = None
    """By default, the latest selection that delivered it."""


class Cited(Struct, frozen=True):
    citation: str
    selection: str
    kind: str
    repository: str | None
    path: str | None
    name: str
    lines: Lines | None
    form: Form | None
    """How the pack showed it. The text here is always whole."""
    text: str


def open_citation(context: Context, request: OpenCitation) -> Cited:
    """Give the text cited, as it was when it was delivered."""
    workspace, citation = reading(context, request), request.citation
    id = request.selection or context.services.history.last_to_deliver(*workspace.at, citation)
    if id is None:
        raise NotFound("pack that delivered", citation)
    choice = from_blob(workspace.blobs, selection_row(workspace, id).event.choice, Choice)
    item = next((item for item in choice.items if item.citation == citation), None)
    if item is None:
        raise NotFound(f"item in selection {id!r} cited as", citation)
    read = reader(workspace.blobs)
    text = excerpt(read, item.blob, item.lines) if item.blob and item.lines else f"{item.name}\n"
    return Cited(
        *(
            citation,
            id,
            item.kind,
            item.repository,
            item.path,
            item.name,
            item.lines,
            item.form,
            text,
        )
    )


class CheckCitations(Request, frozen=True):
    run: Id
    answer: str


class CheckedCitations(Struct, frozen=True):
    delivered: tuple[str, ...]
    invented: tuple[str, ...]


def check_citations(context: Context, request: CheckCitations) -> CheckedCitations:
    """Say which of an answer's citations this run was given, and which are invented."""
    workspace = reading(context, request)
    start_of(workspace, request.run)
    given = context.services.history.delivered(*workspace.at, request.run)
    cited = dict.fromkeys(one for one, sure in citations_in(request.answer) if sure or one in given)
    return CheckedCitations(
        delivered=tuple(one for one in cited if one in given),
        invented=tuple(one for one in cited if one not in given),
    )
