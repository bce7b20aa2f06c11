"""What there is to read: cards, sources and generated docs."""

from api.console.rendering import View
from api.console.visit import Visit
from application import map_exports, resources, runs

SHOWN_CHARACTERS = 200_000


def cards(visit: Visit) -> View:
    return View("cards", cards=visit.ask(resources.CARDS.page, after=visit.query.get("after")))


def card(visit: Visit) -> View:
    id = visit.path["id"]
    return View(
        "card",
        card=visit.ask(resources.CARDS.get, id=id),
        comments=visit.ask(resources.COMMENTS.page, card=id, after=visit.query.get("after")),
        artifacts=visit.every(resources.ARTIFACTS.page, card=id),
        runs=visit.find(runs.list_runs, card=id),
    )


def sources(visit: Visit) -> View:
    listed = visit.ask(resources.SOURCES.page, after=visit.query.get("after"))
    return View("sources", sources=listed)


def source(visit: Visit) -> View:
    found = visit.ask(resources.SOURCES.get, id=visit.path["id"])
    return View("source", source=found, shown_characters=SHOWN_CHARACTERS)


def docs(visit: Visit) -> View:
    repositories = [one.id for one in visit.every(resources.REPOSITORIES.page)]
    chosen = visit.query.get("repository") or next(iter(repositories), None)
    node = visit.query.get("node")
    found = chosen and visit.find(map_exports.get_docs, repository=chosen, node=node)
    return View("docs", repositories=repositories, chosen=chosen, node=node, docs=found)
