"""Running use cases in this process, as the store's owner."""

import getpass
from collections.abc import Callable

import msgspec

from application.context import Context, Req, Res, Services
from application.masking import refuse_credentials_in_names
from application.workspace import Reading
from application.workspaces import PutWorkspace, put_workspace
from domain.configuration import WORKSPACE
from domain.errors import Invalid
from domain.identity import DEFAULT, Id
from domain.token import Caller
from domain.values import invalid


class _Names(msgspec.Struct):
    org: Id


class LocalClient:
    _has_default = False

    def __init__(self, services: Services, organization: str = DEFAULT) -> None:
        self._context = Context(services, owner(organization))

    def __call__(self, use_case: Callable[[Context, Req], Res], request: Req) -> Res:
        request = _validated(request)
        if getattr(request, "workspace", None) == DEFAULT and not self._has_default:
            self._create_default()
        return use_case(self._context, request)

    def _create_default(self) -> None:
        """The owner never has to set up the workspace that every command falls back on."""
        with self._context.services.writer.writing():
            if not Reading(self._context, DEFAULT).saved(WORKSPACE, DEFAULT):
                put_workspace(self._context, PutWorkspace())
        self._has_default = True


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
