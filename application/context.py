"""What every use case is handed: the services, and who is calling."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Protocol, TypeVar

from msgspec import Meta, Struct

from application.ports import BlobStore, Model, Outcomes, Reader, Relays, Writer
from domain.identity import DEFAULT, Id
from domain.limits import Limits
from domain.log import Scope
from domain.token import Caller
from domain.values import Count, Moment, Value
from projections.catalog import Catalog
from projections.derived import Derived
from projections.index import Progress
from projections.run_history import RunHistory
from projections.sql import Database


@dataclass(frozen=True)
class Services:
    log: Reader
    writer: Writer
    blobs: Callable[[Scope], BlobStore]
    outcomes: Outcomes
    catalog: Catalog
    history: RunHistory
    derived: Derived
    scratch: Callable[[], AbstractContextManager[Database]]
    """An empty database, for as long as the block lasts."""
    progress: Progress
    relays: Relays
    model: Callable[[], Model] | None
    limits: Limits
    now: Callable[[], datetime]
    sleep: Callable[[float], None]
    entropy: Callable[[int], bytes]


@dataclass(frozen=True)
class Context:
    services: Services
    caller: Caller
    unkeyed: Services | None = None
    """Under an idempotency key, the services that know nothing of it."""
    is_retry: bool = False

    def aside(self) -> "Context":
        """For writes that are not the command itself, and that a retry does not repeat."""
        return Context(self.unkeyed or self.services, self.caller)


AsOf = Count | Moment | None
"""A position, or a time. None is now."""
PageSize = Annotated[int, Meta(ge=1, le=2**31)]


class Request(Value, frozen=True, kw_only=True):
    workspace: Id = DEFAULT


class Query(Request, frozen=True, kw_only=True):
    as_of: AsOf = None


class Written(Struct, frozen=True):
    position: int


Req = TypeVar("Req", bound=Struct)
Res = TypeVar("Res")


class Client(Protocol):
    """Runs use cases, in this process or on a server."""

    def __call__(self, use_case: Callable[[Context, Req], Res], request: Req) -> Res: ...
