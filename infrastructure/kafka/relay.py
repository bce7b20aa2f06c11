"""Feeding the log to a topic: send, see every message acknowledged, and only then move on."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from threading import Event as Flag
from uuid import uuid4

import msgspec

from application.audit.feed import as_cloud_event
from application.core.context import Services
from domain.errors import Conflict, Unavailable
from domain.log.envelope import Event, Recorded
from infrastructure.kafka.topic import KafkaTopic
from infrastructure.store.relays import RelayCursors
from projections.core.pull import pull

POLL_SECONDS = 0.2
RETRY_SECONDS = 1

_log = logging.getLogger("satchel")


class _Standby(Conflict):
    """Another relay has the lease."""


@dataclass
class Relay:
    """A relay that has lost its lease unawares does no harm: it only repeats events, in order."""

    services: Services
    cursors: RelayCursors
    topic: KafkaTopic
    lease_seconds: int
    restart_after: int | None
    stop: Flag
    name: str = field(default_factory=lambda: uuid4().hex)
    _position: int = 0
    _renewed: float = 0
    _state: str = ""

    def run(self, *, once: bool) -> None:
        while not self.stop.is_set():
            try:
                self._renew()
                self._report("active")
                pull(self.services.log, self, self.services.log.head())
            except _Standby:
                self._renewed = 0
                self._report("standby")
            except Unavailable as outage:
                if once:
                    raise
                _log.warning("retrying", extra={"fields": {"cause": str(outage)}})
            else:
                if once:
                    break
                self.stop.wait(POLL_SECONDS)
                continue
            self.stop.wait(RETRY_SECONDS)
        self.topic.close()
        with suppress(Unavailable):  # a lease of no length lets a standby take over at once
            self.cursors.hold(self.topic.name, self.name, self.services.now(), 0)

    def turn(self) -> AbstractContextManager[None]:
        if self.stop.is_set():
            raise _Standby
        return nullcontext()

    def cursor(self) -> int:
        return self._position

    def consume(self, page: Sequence[Recorded[Event]]) -> None:
        rows = self.services.log.rows(None, self._position, page[-1].position, len(page))
        self.topic.publish(
            [(one.originator_id.encode(), msgspec.json.encode(as_cloud_event(one))) for one in rows]
        )
        self._hold(page[-1].position)

    def _renew(self) -> None:
        if self.services.now().timestamp() - self._renewed > self.lease_seconds / 3:
            self._hold(self.restart_after)
            self.restart_after = None

    def _hold(self, position: int | None) -> None:
        now = self.services.now()
        cursor = self.cursors.hold(self.topic.name, self.name, now, self.lease_seconds, position)
        if cursor is None:
            raise _Standby
        self._position, self._renewed = cursor, now.timestamp()

    def _report(self, state: str) -> None:
        if state != self._state and not self.stop.is_set():
            self._state = state
            _log.info(state, extra={"fields": {"topic": self.topic.name}})
