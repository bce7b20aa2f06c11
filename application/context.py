"""What every use case is handed: the services, and who is calling."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, TypeVar

from msgspec import Struct

from application.ports import BlobStore, Log
from domain.identity import DEFAULT, Id
from domain.limits import Limits
from domain.log import Scope
from projections.catalog import Catalog
from projections.index import Index
from projections.run_history import RunHistory


@dataclass(frozen=True)
class Services:
    log: Log
    blobs: Callable[[Scope], BlobStore]
    catalog: Catalog
    history: RunHistory
    index: Index
    limits: Limits
    now: Callable[[], datetime]
    entropy: Callable[[int], bytes]


class Caller(Struct, frozen=True):
    organization: str
    subject: str


@dataclass(frozen=True)
class Context:
    services: Services
    caller: Caller


class Request(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    workspace: Id = DEFAULT


class Written(Struct, frozen=True):
    position: int


Req = TypeVar("Req", bound=Struct)
Res = TypeVar("Res")


class Client(Protocol):
    """Runs use cases, in this process or on a server."""

    def __call__(self, use_case: Callable[[Context, Req], Res], request: Req) -> Res: ...
