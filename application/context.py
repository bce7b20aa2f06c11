"""What every use case is handed: the services, and who is calling."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Protocol, TypeVar

from msgspec import Meta, Struct

from application.ports import BlobStore, Outcomes, Reader, Writer
from domain.identity import DEFAULT, Id
from domain.limits import Limits
from domain.log import Scope
from domain.token import Caller
from domain.values import Count, Moment, Value
from projections.catalog import Catalog
from projections.index import Index
from projections.library import Libraries
from projections.run_history import RunHistory


@dataclass(frozen=True)
class Services:
    log: Reader
    writer: Writer
    blobs: Callable[[Scope], BlobStore]
    outcomes: Outcomes
    catalog: Catalog
    history: RunHistory
    index: Index
    libraries: Libraries
    limits: Limits
    now: Callable[[], datetime]
    entropy: Callable[[int], bytes]


@dataclass(frozen=True)
class Context:
    services: Services
    caller: Caller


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
