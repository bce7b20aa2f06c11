"""Running use cases in this process, as the store's owner."""

import getpass
from collections.abc import Callable

import msgspec

from application.core.context import Context, Req, Res, Services
from application.core.masking import refuse_credentials_in_names
from domain.access.token import Caller
from domain.errors import Invalid
from domain.identity import DEFAULT, Id
from domain.values import invalid


class _Names(msgspec.Struct):
    org: Id


class LocalClient:
    def __init__(self, services: Services, organization: str = DEFAULT) -> None:
        self._context = Context(services, owner(organization), is_owner=True)

    def __call__(self, use_case: Callable[[Context, Req], Res], request: Req) -> Res:
        return use_case(self._context, _validated(request))

    def has_events(self) -> bool:
        log, organization = self._context.services.log, self._context.caller.organization
        return bool(log.rows(organization, 0, log.head(), 1))


def owner(organization: str) -> Caller:
    return Caller(_validated(_Names(organization)).org, _user())


def _validated(request: Req) -> Req:
    """Hold a request to the constraints that it would meet on its way to a server."""
    refuse_credentials_in_names(request)
    try:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(request), type=type(request))
    except (msgspec.ValidationError, OverflowError) as error:
        raise invalid(error) from error
    except UnicodeError as error:
        raise Invalid("An argument is not valid UTF-8.") from error


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "owner"
