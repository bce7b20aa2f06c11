"""Running use cases in this process, as the store's owner."""

import getpass
from collections.abc import Callable

import msgspec

from application.context import Caller, Context, Req, Res, Services
from domain.errors import Invalid
from domain.identity import DEFAULT


class LocalClient:
    def __init__(self, services: Services) -> None:
        self._context = Context(services, Caller(DEFAULT, _user()))

    def __call__(self, use_case: Callable[[Context, Req], Res], request: Req) -> Res:
        return use_case(self._context, _validated(request))


def _validated(request: Req) -> Req:
    """Hold a request to the constraints that it would meet on its way to a server."""
    try:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(request), type=type(request))
    except (msgspec.ValidationError, OverflowError) as error:
        raise Invalid(f"{error}.") from error
    except UnicodeError as error:
        raise Invalid("An argument is not valid UTF-8.") from error


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "owner"
