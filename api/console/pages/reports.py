"""What the runs came to: over time, in groups, and under another budget or configuration."""

from datetime import timedelta
from typing import Any, get_args

from starlette.responses import Response

from api.console.charts import charts
from api.console.page_request import PageRequest
from api.console.rendering import View, download, with_form
from application.audit import positions
from application.history import totals, what_if
from domain.history.ledger import day_of
from infrastructure.yaml_text import load_yaml

CHARTED_DAYS = 30
LISTED_ROWS = 100
DIMENSIONS = get_args(totals.Dimension)
FILTERS = ("since", "until", "factory", "workflow", "station")


def overview(request: PageRequest) -> View:
    then = request.ask(positions.get_position).time if request.as_of else None
    last = then or request.context.services.now()
    days = [day_of(last - timedelta(ago)) for ago in reversed(range(CHARTED_DAYS))]
    found = request.ask(totals.get_report, by=["day"], since=days[0], until=days[-1])
    drawn = list(charts(days, found.rows, found.total))
    return View("overview", report=found, charts=drawn, days=days)


def report(request: PageRequest) -> View:
    asked = _asked(request)

    def answer() -> dict[str, object]:
        page = {"offset": request.offset, "limit": LISTED_ROWS}
        return {"report": request.ask(totals.get_report, **asked, **page), "size": LISTED_ROWS}

    return with_form("report", answer, dimensions=DIMENSIONS, asked=asked)


def report_csv(request: PageRequest) -> Response:
    found = request.ask(totals.get_report_csv, **_asked(request))
    return download("report.csv", "text/csv", found.csv)


def _asked(request: PageRequest) -> dict[str, Any]:
    ticked = [one for one in DIMENSIONS if f"by_{one}" in request.query]
    return {"by": ticked or None, **request.typed(*FILTERS)}


def proposal(request: PageRequest) -> View:
    request.require(what_if.what_if)
    return View("whatif", refusal=None, trial=None)


def try_proposal(request: PageRequest) -> View:
    def answer() -> dict[str, object]:
        budget = request.number("budget_bytes") if request.form.get("budget_bytes") else None
        typed = request.form.get("configuration", "")
        declared = load_yaml(typed, request.context.services.limits)
        return {"trial": request.ask(what_if.what_if, budget_bytes=budget, configuration=declared)}

    return with_form("whatif", answer)
