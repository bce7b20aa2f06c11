"""One request for a page, and its only way to the store: the rows of the route table."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar, cast
from urllib.parse import quote, urlencode

from starlette.responses import RedirectResponse

from api.calls.routes import ROUTE_OF
from application.core.context import Context
from domain.errors import Forbidden, Gone, Invalid, NotFound, Outdated

T = TypeVar("T")
UseCase = Callable[[Context, Any], T]

ROOT = "/console"


@dataclass(frozen=True)
class PageRequest:
    context: Context
    path: Mapping[str, str]
    query: Mapping[str, str]
    """Without the parameters that were left empty."""
    form: Mapping[str, str]

    @property
    def workspace(self) -> str | None:
        return self.path.get("workspace")

    @property
    def as_of(self) -> str | None:
        return self.query.get("as_of")

    @property
    def offset(self) -> int:
        """How many of a list come before this page."""
        typed = self.query.get("offset", "0")
        if not re.fullmatch("[0-9]{1,9}", typed):
            raise Invalid("`offset` must be a whole number.")
        return int(typed)

    def typed(self, *names: str) -> dict[str, str | None]:
        return {name: self.query.get(name) for name in names}

    def ask(self, use_case: UseCase[T], **fields: object) -> T:
        """Make a call as the API would, in this workspace and at this position. None is omitted."""
        route = ROUTE_OF[use_case]
        here = {"workspace": self.workspace, "as_of": self.as_of}
        fields = {name: here[name] for name in here if name in route.types} | fields
        given = {name: value for name, value in fields.items() if value is not None}
        if_match = cast("int | None", given.pop("if_match", None))
        path = {name: str(given.pop(name, "")) for name in route.path_fields}
        query = {name: _values(given.pop(name)) for name in route.query_fields if name in given}
        route.admit(self.context.caller, path)
        return use_case(self.context, route.bind(path, query, given, if_match))

    def find(self, use_case: UseCase[T], **fields: object) -> T | None:
        """For a part that the page can do without: None if it is not there for this caller."""
        with suppress(Forbidden, Gone, NotFound):
            return self.ask(use_case, **fields)
        return None

    def every(self, use_case: UseCase[Any], **fields: object) -> list[Any]:
        """All the pages of a list that is never long."""
        items = list((page := self.ask(use_case, **fields)).items)
        while page.next:
            items += (page := self.ask(use_case, **fields, after=page.next)).items
        return items

    def may(self, use_case: UseCase[Any]) -> bool:
        with suppress(Forbidden):
            ROUTE_OF[use_case].admit(self.context.caller, {})
            return True
        return False

    def require(self, use_case: UseCase[Any]) -> None:
        """Refuse the page of a form that this caller could not send."""
        ROUTE_OF[use_case].admit(self.context.caller, self.path)

    def may_change(self, use_case: UseCase[Any]) -> bool:
        """Whether to offer a form. Pages that show the past have none."""
        return self.as_of is None and self.may(use_case)

    def change(
        self, use_case: UseCase[object], is_done: Callable[[], bool], **fields: object
    ) -> None:
        """Change the version that the form showed. A form that is sent twice succeeds twice."""
        try:
            self.ask(use_case, **fields, if_match=self.number("version"))
        except Outdated:
            if not is_done():
                raise

    def number(self, field: str) -> int:
        try:
            return int(self.form.get(field, ""))
        except ValueError:
            raise Invalid(f"`{field}` must be a whole number.") from None

    def url(self, *segments: str, **query: object) -> str:
        """A page of this workspace, at this position unless another is given."""
        return address(self.workspace or "", *segments, **{"as_of": self.as_of, **query})

    def go(self, *segments: str, **query: object) -> RedirectResponse:
        return RedirectResponse(self.url(*segments, **query), 303)


def _values(given: object) -> list[str]:
    return list(map(str, given)) if isinstance(given, list) else [str(given)]


def address(*segments: str, **query: object) -> str:
    return "/".join([ROOT, *(quote(one, safe=":") for one in segments)]) + query_string(query)


def query_string(query: Mapping[str, object]) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"?{urlencode(given)}" if given else ""
