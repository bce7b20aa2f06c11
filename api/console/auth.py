"""Who gets into the console: the Host check, the session cookie and the forgery check."""

import hmac
import ipaddress
import secrets
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from domain.access.token import Caller
from domain.errors import Forbidden, Unauthenticated


class _LocalSignIn(NamedTuple):
    caller: Caller
    expires_at: datetime


class ConsoleAuth:
    def __init__(self, hosts: Collection[str] = ()) -> None:
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        self._tickets: dict[str, Caller] = {}
        self._local_sign_ins: dict[str, _LocalSignIn] = {}

    def new_ticket(self, caller: Caller) -> str:
        """A ticket that signs one browser in, with no token, for as long as this process lives."""
        self._tickets[ticket := secrets.token_urlsafe()] = caller
        return ticket

    def redeem(self, ticket: str, expires_at: datetime) -> str:
        """The secret of a new session."""
        if (caller := self._tickets.pop(ticket, None)) is None:
            raise Unauthenticated("That link works once. Run `satchel ui` again for a new one.")
        self._local_sign_ins[secret := secrets.token_urlsafe()] = _LocalSignIn(caller, expires_at)
        return secret

    def local_caller(self, secret: str, now: datetime) -> Caller | None:
        sign_in = self._local_sign_ins.get(secret)
        return sign_in.caller if sign_in and now < sign_in.expires_at else None

    def sign_out(self, secret: str) -> None:
        self._local_sign_ins.pop(secret, None)

    def check_host(self, request: Request) -> None:
        """Refuse unknown host names, which any site could point here. IP addresses are safe."""
        host = _host_in(request.headers.get("host", ""))
        if host not in self._hosts and not _is_address(host):
            raise Forbidden(
                f"The console does not answer at {host[:100]!r}. Add it to SATCHEL_CONSOLE_HOSTS."
            )


def _host_in(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _is_address(host: str) -> bool:
    try:
        return bool(ipaddress.ip_address(host))
    except ValueError:
        return False


def check_origin(request: Request) -> None:
    """Refuse a form from another origin. Another port of this host counts as another origin."""
    origin = request.headers.get("origin")
    if origin is not None and origin.partition("://")[2] != request.headers.get("host"):
        raise Forbidden("That form was sent from another site.")


def csrf_token(secret: str) -> str:
    return hmac.new(secret.encode(), b"console form", "sha256").hexdigest()


def check_form(secret: str, form: Mapping[str, str]) -> None:
    if not hmac.compare_digest(form.get("csrf", "").encode(), csrf_token(secret).encode()):
        raise Forbidden("That form is not from this session. Load its page again.")


def cookie_of(request: Request) -> str | None:
    return request.cookies.get(_cookie(request))


def session_of(request: Request) -> str:
    if not (secret := cookie_of(request)):
        raise Unauthenticated("Sign in to see that page.")
    return secret


def with_session(request: Request, response: Response, secret: str | None) -> Response:
    """Start a session or, with no secret, end it. Behind a proxy, only the origin shows HTTPS."""
    is_https = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(
        _cookie(request),
        secret or "",
        max_age=None if secret else 0,
        secure=is_https,
        httponly=True,
        samesite="lax",
    )
    return response


def _cookie(request: Request) -> str:
    """The cookie's name. It includes the port, because browsers share cookies between ports."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"satchel-{port}" if port.isascii() and port.isdecimal() else "satchel"
