"""Turning what a page gathered into HTML. Every value is escaped: no template marks one safe."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse, Response

from api.calls.problems import problem_of
from api.console.page_request import address, query_string
from domain.errors import Invalid
from domain.packs import weights
from domain.wording import counted, tally

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

_REASONS = {
    one.name: one.reason for one in vars(weights).values() if isinstance(one, weights.Signal)
}


class View:
    """A template, and what it shows."""

    def __init__(self, template: str, /, status: int = 200, **values: object) -> None:
        self._template, self._status, self._values = template, status, values

    def render(self, frame: Mapping[str, object] = {}) -> HTMLResponse:
        template = _templates.get_template(f"{self._template}.html")
        return HTMLResponse(template.render({**frame, **self._values}), self._status)


def with_form(template: str, answer: Callable[[], Mapping[str, object]], **form: object) -> View:
    """A page that answers its own form. If a value is wrong it says why, and keeps the form."""
    try:
        return View(template, 200, refusal=None, **form, **answer())
    except Invalid as refusal:
        return View(template, problem_of(refusal).status, refusal=refusal, **form)


def download(name: str, media_type: str, content: str | bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)


def _words(name: str) -> str:
    return name.replace("_", " ")


def _meaning(signal: str) -> str:
    return _REASONS.get(signal) or _words(signal)


def utc(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"address": address, "query_string": query_string}
_templates.filters |= {
    "words": _words,
    "counted": counted,
    "kinds": lambda counts: tally(counts) or "nothing",
    "meaning": _meaning,
    "utc": utc,
    "number": "{:,.0f}".format,
    "percent": "{:.0%}".format,
    "points": lambda share: f"{100 * share:+.0f}",
}
