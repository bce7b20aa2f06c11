"""A row of the route table, and how a use case's request is spread over an HTTP message."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import getdoc
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Struct

from application.core.context import Context
from application.core.masking import refuse_credentials_in_names
from domain.access.token import Caller, Role
from domain.entities.precondition import Expected
from domain.errors import Forbidden, Invalid, NotFound
from domain.values import invalid, moment

Method = Literal["GET", "PUT", "PATCH", "POST", "DELETE"]

WORKSPACE = "/v1/workspaces/{workspace}"
IF_MATCH = "if_match"


@dataclass(eq=False)
class Route:
    method: Method
    path: str
    use_case: Callable[[Context, Any], Any]
    roles: Collection[Role]
    """Who may call it, besides an administrator."""
    batchable: bool = False
    """Whether it is quick enough to run under a batch's lock."""
    name: str = ""
    summary: str = ""
    request: type[Struct] = Struct
    response: Any = None
    stream_of: Callable[[Any], str] | None = None
    """Given a request, the stream that it writes to, if that is known beforehand."""

    def __post_init__(self) -> None:
        """Fill in what the row leaves out from the use case's name, docstring and types."""
        self.name = self.name or self.use_case.__name__
        self.summary = self.summary or getdoc(self.use_case) or ""
        if self.response is None:
            hints = get_type_hints(self.use_case)
            self.request, self.response = hints["request"], hints["return"]

    @cached_property
    def types(self) -> dict[str, Any]:
        return {field.name: field.type for field in msgspec.structs.fields(self.request)}

    @cached_property
    def path_fields(self) -> list[str]:
        return re.findall(r"\{(\w+)\}", self.path)

    @cached_property
    def query_fields(self) -> list[str]:
        rest = [name for name in self.types if name not in (*self.path_fields, IF_MATCH)]
        return rest if self.method in ("GET", "DELETE") else [n for n in rest if n == "as_of"]

    @cached_property
    def body_fields(self) -> list[str]:
        elsewhere = (*self.path_fields, *self.query_fields, IF_MATCH)
        return [name for name in self.types if name not in elsewhere]

    @cached_property
    def read_only_fields(self) -> list[str]:
        """What an entity's answers have beside its own fields. A save may send them back."""
        is_save = self.method in ("PUT", "PATCH") and IF_MATCH in self.types
        answered = self.response.__struct_fields__ if is_save else ()
        return [name for name in answered if name not in self.body_fields]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", self.path))

    def admit(self, caller: Caller, path: Mapping[str, str]) -> None:
        if "workspace" in path and not caller.may_enter(path["workspace"]):
            own = ", ".join(caller.workspaces or ())
            raise NotFound("workspace", path["workspace"], f"This token is for: {own}.")
        if caller.role != Role.ADMIN and caller.role not in self.roles:
            allowed = ", ".join([Role.ADMIN, *sorted(self.roles)])
            raise Forbidden(f"This call needs one of the roles {allowed}. Yours is {caller.role}.")

    def bind(
        self,
        path: Mapping[str, str],
        query: Mapping[str, list[str]],
        body: object,
        if_match: Expected,
    ) -> Struct:
        """Put a request together from its parts. Whatever it has no place for is refused."""
        if not isinstance(body, dict):
            raise Invalid("The body must be a JSON object.")
        body = self._without_read_only(body, path) if self.read_only_fields else body
        _refuse_unknown("field", body, self.body_fields)
        _refuse_unknown("query parameter", query, self.query_fields)
        if if_match is not None and IF_MATCH not in self.types:
            raise Invalid("This call has no version for If-Match or If-None-Match to check.")
        fields = {**body, **path, **{name: self._parameter(name, query[name]) for name in query}}
        try:
            request = msgspec.convert(
                fields | ({} if if_match is None else {IF_MATCH: msgspec.to_builtins(if_match)}),
                self.request,
            )
        except msgspec.ValidationError as error:
            raise invalid(error) from error
        except OverflowError as error:
            raise Invalid(f"A number is out of range: {error}.") from error
        refuse_credentials_in_names(request)
        return request

    def _without_read_only(self, body: dict[str, Any], path: Mapping[str, str]) -> dict[str, Any]:
        for name, named in {"id": path[self.path_fields[-1]], **path}.items():
            if name in self.read_only_fields and body.get(name, named) != named:
                raise Invalid(f"The body's `{name}` is not the path's, {named!r}.")
        return {name: value for name, value in body.items() if name not in self.read_only_fields}

    def _parameter(self, name: str, values: list[str]) -> object:
        wanted = self.types[name]
        is_list = any(get_origin(one) is tuple for one in (wanted, *get_args(wanted)))
        if not is_list and len(values) > 1:
            raise Invalid(f"The query parameter `{name}` is given {len(values)} times.")
        value: object = values if is_list else values[0]
        if name == "as_of":  # a `+` that was left bare arrives as a space
            value = moment(re.sub(r"(?<=.{13}) ", "+", values[0]))
        try:
            return msgspec.convert(value, wanted, strict=name == "as_of")
        except (msgspec.ValidationError, OverflowError) as error:
            raise invalid(error, f" - at the query parameter `{name}`") from error


def _refuse_unknown(what: str, given: Collection[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            hint = f"Known: {', '.join(known)}." if known else "This call takes none."
            raise Invalid(f"Unknown {what} `{name[:100]}`. {hint}")
