"""The one loop that feeds every reader of the log."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from domain.log.envelope import Event, Recorded

PAGE_EVENTS = 1000


class Feed(Protocol):
    def head(self) -> int:
        """The position of the last event, or 0."""

    def after(self, position: int, limit: int) -> Sequence[Recorded[Event]]: ...

    def hash_at(self, position: int) -> str | None:
        """The chain's hash at a position, if the log is that long."""


class Consumer(Protocol):
    def turn(self) -> AbstractContextManager[None]:
        """Keep other processes from consuming, and make what is consumed last."""

    def cursor(self) -> int: ...

    def consume(self, page: Sequence[Recorded[Event]]) -> None:
        """Apply the page and move the cursor past it, or raise and do neither."""


def pull(feed: Feed, consumer: Consumer, position: int) -> None:
    """Bring the consumer at least as far as a position. No event is skipped or seen twice."""
    if (cursor := consumer.cursor()) < position:
        position = min(position, feed.head())  # a writer may ask about what it has yet to commit
    while cursor < position:
        with consumer.turn():
            page = feed.after(consumer.cursor(), PAGE_EVENTS)
            if not page:
                return
            consumer.consume(page)
        cursor = page[-1].position
