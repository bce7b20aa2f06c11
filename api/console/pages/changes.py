"""How an entity, or the whole configuration, came to be as it is."""

from starlette.responses import PlainTextResponse, Response

from api.console.page_request import PageRequest
from api.console.rendering import View, utc, with_form
from application.audit import positions
from application.history import configuration, revisions
from infrastructure.yaml_text import dump_yaml

LISTED_REVISIONS = 20


def history(request: PageRequest) -> View:
    def answer() -> dict[str, object]:
        asked = request.typed("entity", "lines")
        page = {"offset": request.offset, "limit": LISTED_REVISIONS}
        found = asked["entity"] and request.ask(revisions.list_revisions, **asked, **page)
        return {"revisions": found, "size": LISTED_REVISIONS}

    return with_form("history", answer, most_lines=request.context.services.limits.page_rows)


def settings(request: PageRequest) -> View:
    def answer() -> dict[str, object]:
        base = request.query.get("base")
        return {"compared": base and request.ask(configuration.compare_configurations, base=base)}

    declared = request.ask(configuration.get_configuration).declared
    return with_form("configuration", answer, declared=dump_yaml(declared))


def moment(request: PageRequest) -> Response:
    """What the slider shows while it is dragged."""
    time = request.ask(positions.get_position).time
    return PlainTextResponse(utc(time) if time else "Before any event")
