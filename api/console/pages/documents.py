"""What there is to read: cards, sources and generated docs."""

from starlette.responses import Response

from api.console.page_request import PageRequest
from api.console.pages.search import records
from api.console.rendering import View, with_form
from application.entities import kinds
from application.history import revisions, run_lists
from application.maps import exports

SHOWN_CHARACTERS = 200_000


def cards(request: PageRequest) -> View:
    return with_form("cards", lambda: records(request, kind="card"))


def card(request: PageRequest) -> View | Response:
    id = request.path["id"]
    if removed := _removal(request, f"card/{id}"):
        return removed
    return with_form(
        "card",
        lambda: records(request, kind="comment", card=id),
        card=request.ask(kinds.CARDS.get, id=id),
        artifacts=request.every(kinds.ARTIFACTS.page, card=id),
        runs=request.find(run_lists.list_runs, card=id),
    )


def sources(request: PageRequest) -> View:
    return with_form("sources", lambda: records(request, kind="source"))


def source(request: PageRequest) -> View | Response:
    id = request.path["id"]
    if removed := _removal(request, f"source/{id}"):
        return removed
    return View("source", source=request.ask(kinds.SOURCES.get, id=id), size=SHOWN_CHARACTERS)


def _removal(request: PageRequest, entity: str) -> Response | None:
    """A link to something that has been removed leads to its history."""
    latest = request.find(revisions.list_revisions, entity=entity, limit=1)
    is_removed = latest and latest.items[0].action == "removed"
    return request.go("history", entity=entity) if is_removed else None


def docs(request: PageRequest) -> View:
    repositories = [one.id for one in request.every(kinds.REPOSITORIES.page)]
    chosen = request.query.get("repository") or next(iter(repositories), None)
    node = request.query.get("node")
    limit = request.context.services.limits.page_rows if "all" in request.query else None

    def answer() -> dict[str, object]:
        asked = {"repository": chosen, "node": node, "limit": limit}
        return {"docs": chosen and request.find(exports.get_docs, **asked)}

    return with_form("docs", answer, repositories=repositories, chosen=chosen, node=node)
