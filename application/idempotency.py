"""Making a retried command take effect once.

The first call leaves only its positions behind. A retry runs the same use case again, against the
log as it stood then and with a writer that writes nothing, and so comes to the same answer.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, cast

import msgspec

from application.context import Context, Req, Res, Services
from application.ports import BlobStore, Outcome
from domain.errors import Conflict, Invalid
from domain.identity import Hash, digest
from domain.log import Event, Recorded, Scope


def once(
    context: Context, key: str, name: str, use_case: Callable[[Context, Req], Res], request: Req
) -> Res:
    """Run a command under a key, which belongs to the caller alone."""
    services = context.services
    slot = digest(msgspec.json.encode([context.caller, key]))
    # The key is not stored, so this hash confirms no guess at the request's text.
    asked = digest(msgspec.json.encode([key, name, request], order="deterministic"))
    if services.outcomes.find(slot) is None:
        with suppress(_Beaten):
            writer = _FirstWriter(services, slot, asked)
            first = replace(services, writer=writer, now=writer.now)
            return use_case(Context(first, context.caller, services), request)
    outcome = services.outcomes.find(slot)
    assert outcome
    if outcome.request != asked:
        raise Invalid(f"The idempotency key {key!r} was used for a different request.")
    again = replace(
        services,
        writer=_Rehearsal(services, outcome),
        blobs=lambda scope: cast("BlobStore", _Unwritten(services.blobs(scope))),
        now=lambda: outcome.time,
    )
    return use_case(Context(again, context.caller, services, is_retry=True), request)


class _Beaten(Exception):
    """Another request with this key took the lock first."""


class _FirstWriter:
    def __init__(self, services: Services, slot: Hash, request: Hash) -> None:
        self._services = services
        self._slot = slot
        self._request = request
        self._read_position = 0
        self._outcome: Outcome | None = None
        self.append = services.writer.append

    def now(self) -> datetime:
        return self._outcome.time if self._outcome else self._services.now()

    def head(self) -> int:
        self._read_position = self._services.writer.head()
        return self._read_position

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self._outcome:
            yield
            return
        services, read_position = self._services, self._read_position
        with services.writer.writing():
            if services.outcomes.find(self._slot):
                raise _Beaten
            outcome = Outcome(self._request, read_position, services.writer.head(), services.now())
            self._outcome = outcome
            try:
                yield
                services.outcomes.save(self._slot, outcome)
            finally:
                self._outcome = None


class _Rehearsal:
    """Steps over the events that the first call appended."""

    def __init__(self, services: Services, outcome: Outcome) -> None:
        self._log = services.log
        self._outcome = outcome
        self._position = outcome.read_position

    def head(self) -> int:
        return self._position

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._position = max(self._position, self._outcome.write_position)
        yield

    def append(
        self, scope: Scope, stream: str, events: Sequence[Event], actor: str, time: datetime
    ) -> Sequence[Recorded[Any]]:
        recorded = self._log.after(self._position, len(events))
        if [(one.scope, one.stream) for one in recorded] != [(scope, stream)] * len(events):
            raise Conflict(
                "This request has already taken effect, and its answer cannot be given again."
            )
        self._position += len(events)
        return recorded


class _Unwritten:
    def __init__(self, blobs: BlobStore) -> None:
        self._blobs = blobs

    def __getattr__(self, name: str) -> object:
        return getattr(self._blobs, name)

    def write(self, _: object) -> None:
        """The first call did it."""

    erase = free = write
