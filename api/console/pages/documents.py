"""What there is to read: cards, sources and generated docs."""

from api.console.page_request import PageRequest
from api.console.rendering import View
from application.entities import kinds
from application.maps import exports
from application.runs import status

SHOWN_CHARACTERS = 200_000


def cards(request: PageRequest) -> View:
    return View("cards", cards=request.ask(kinds.CARDS.page, after=request.query.get("after")))


def card(request: PageRequest) -> View:
    id = request.path["id"]
    return View(
        "card",
        card=request.ask(kinds.CARDS.get, id=id),
        comments=request.ask(kinds.COMMENTS.page, card=id, after=request.query.get("after")),
        artifacts=request.every(kinds.ARTIFACTS.page, card=id),
        runs=request.find(status.list_runs, card=id),
    )


def sources(request: PageRequest) -> View:
    listed = request.ask(kinds.SOURCES.page, after=request.query.get("after"))
    return View("sources", sources=listed)


def source(request: PageRequest) -> View:
    found = request.ask(kinds.SOURCES.get, id=request.path["id"])
    return View("source", source=found, shown_characters=SHOWN_CHARACTERS)


def docs(request: PageRequest) -> View:
    repositories = [one.id for one in request.every(kinds.REPOSITORIES.page)]
    chosen = request.query.get("repository") or next(iter(repositories), None)
    node = request.query.get("node")
    found = chosen and request.find(exports.get_docs, repository=chosen, node=node)
    return View("docs", repositories=repositories, chosen=chosen, node=node, docs=found)
