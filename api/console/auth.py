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


class _Guest(NamedTuple):
    caller: Caller
    expires_at: datetime


class ConsoleAuth:
    def __init__(self, hosts: Collection[str] = ()) -> None:
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        self._tickets: dict[str, Caller] = {}
        self._guests: dict[str, _Guest] = {}

    def invite(self, caller: Caller) -> str:
        """A ticket that signs one browser in, with no token, for as long as this process lives."""
        self._tickets[ticket := secrets.token_urlsafe()] = caller
        return ticket

    def redeem(self, ticket: str, expires_at: datetime) -> str:
        """The secret of a new session."""
        if (caller := self._tickets.pop(ticket, None)) is None:
            raise Unauthenticated("That link works once. Run `satchel ui` again for a new one.")
        self._guests[secret := secrets.token_urlsafe()] = _Guest(caller, expires_at)
        return secret

    def guest(self, secret: str, now: datetime) -> Caller | None:
        guest = self._guests.get(secret)
        return guest.caller if guest and now < guest.expires_at else None

    def dismiss(self, secret: str) -> None:
        self._guests.pop(secret, None)

    def check_host(self, request: Request) -> None:
        """Any site can point a name of its own at this machine. It cannot do so with an address."""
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
    """A browser says where a form came from. Another port of this host is another site."""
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
    """Browsers share cookies between ports, and two consoles must not sign each other out."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"satchel-{port}" if port.isascii() and port.isdecimal() else "satchel"
