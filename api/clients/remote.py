"""Running use cases on a server."""

import time
from collections.abc import Callable
from typing import Any, cast
from urllib.parse import quote
from uuid import uuid4

import httpx
import msgspec

from api.calls.problems import Problem, refusal_of
from api.calls.route import IF_MATCH, Route
from api.calls.routes import ROUTE_OF
from application.core.context import Context, Req, Res
from domain.errors import Invalid, Unauthenticated, Unavailable

TRIES = 4
TIMEOUT_SECONDS = 600
"""The first pack of a large map waits for the server to index it."""


class RemoteClient:
    def __init__(self, server: str, token: str | None, *, is_patient: bool = True) -> None:
        """A hook is not patient: an editor waits for it, at every tool call."""
        self._tries = TRIES if is_patient else 1
        if not (token and token.isascii() and token.isprintable()):
            raise Unauthenticated(f"Set SATCHEL_TOKEN to a token for {server}.")
        try:
            self._http = httpx.Client(
                base_url=server,
                headers={"Authorization": f"Bearer {token}"},
                timeout=httpx.Timeout(TIMEOUT_SECONDS if is_patient else 10, connect=10),
            )
        except httpx.InvalidURL as error:
            raise Invalid(f"The server's address {server!r} is no URL: {error}.") from error
        if self._http.base_url.scheme not in ("http", "https"):
            raise Invalid(f"The server's address {server!r} must start with http:// or https://.")
        self._server = server

    def __call__(self, use_case: Callable[[Context, Req], Res], request: Req) -> Res:
        route = ROUTE_OF[use_case]
        response = self._send(self._message(route, request))
        try:
            if response.is_success:
                return cast("Res", msgspec.json.decode(response.content, type=route.response))
            detail = msgspec.json.decode(response.content, type=Problem).detail
        except msgspec.DecodeError:
            raise Unavailable(
                f"{self._server} answered {response.status_code}, but not as Satchel would."
            ) from None
        raise refusal_of(response.status_code, detail)

    def _message(self, route: Route, request: msgspec.Struct) -> httpx.Request:
        fields: dict[str, Any] = msgspec.to_builtins(request)
        headers = {"Content-Type": "application/json", "Idempotency-Key": uuid4().hex}
        if fields.get(IF_MATCH) is not None:
            headers["If-Match"] = f'"{fields[IF_MATCH]}"'
        body = {name: fields[name] for name in route.body_fields if name in fields}
        try:
            return self._http.build_request(
                route.method,
                route.path.format(
                    **{name: quote(fields[name], safe="") for name in route.path_fields}
                ),
                params={
                    name: fields[name] for name in route.query_fields if fields[name] is not None
                },
                content=msgspec.json.encode(body) if route.body_fields else None,
                headers=headers,
            )
        except UnicodeError as error:
            raise Invalid("An argument is not valid UTF-8.") from error

    def _send(self, message: httpx.Request) -> httpx.Response:
        """Its idempotency key makes any message safe to send again."""
        for tried in range(1, self._tries + 1):
            try:
                response = self._http.send(message)
                if response.status_code not in (429, 503) or tried == self._tries:
                    break
            except httpx.HTTPError as error:
                if tried == self._tries:
                    raise Unavailable(f"Cannot reach {self._server}: {error}.") from error
            time.sleep(0.1 * 3 ** (tried - 1))
        return response
