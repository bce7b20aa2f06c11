"""What the two databases do alike: transactions that a thread's every statement joins."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Generic, TypeVar

from domain.errors import TookTooLong, Unavailable
from projections.sql.database import Cursors, Row

C = TypeVar("C")

SPARE_SECONDS = 5
"""A writer waits this much longer than another may take, and so outlasts it."""


class LockHeld(Unavailable):
    def __init__(self) -> None:
        super().__init__("Another request or process has held the writer lock for too long.")


class _Thread(threading.local, Generic[C]):
    connection: C | None = None
    deadline = math.inf

    def __init__(self) -> None:
        self.deferred: defaultdict[str, list[Sequence[object]]] = defaultdict(list)


class SqlDatabase(ABC, Generic[C]):
    def __init__(self, lock_seconds: int) -> None:
        self.lock_seconds = lock_seconds
        self.wait_seconds = lock_seconds + SPARE_SECONDS
        self._thread: _Thread[C] = _Thread()
        self._one_writer = threading.Lock()  # waiting here keeps connections free for readers

    @property
    @abstractmethod
    def cursors(self) -> Cursors: ...

    @abstractmethod
    def _connected(self) -> AbstractContextManager[C]:
        """A connection from the pool. What goes wrong with it becomes a refusal."""

    @abstractmethod
    def _locked(self, connection: C, *, patient: bool) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _frozen(self, connection: C) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _rows(self, connection: C, statement: str, parameters: Sequence[object]) -> list[Row]: ...

    @abstractmethod
    def _many(self, connection: C, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def _each(
        self, connection: C, statement: str, parameters: Sequence[object]
    ) -> Iterator[Row]: ...

    @abstractmethod
    def columns(self, table: str) -> list[str]:
        """The columns of whatever has this name where new tables are made. Empty if nothing has."""

    def require_storable(self, state: bytes) -> None:
        """Refuse an event with text that a read model in this database could not hold."""

    @abstractmethod
    def scrub(self, *, wait: bool) -> None:
        """Rid the files of what has been deleted, as far as this database lets a client."""

    @contextmanager
    def writing(self, *, patient: bool = False) -> Iterator[None]:
        """Unless the writer is patient, it is rolled back once it has had the lock for too long."""
        thread = self._thread
        if thread.connection:
            yield
            return
        if not self._one_writer.acquire(timeout=self.wait_seconds):
            raise LockHeld
        try:
            with self._connected() as connection, self._locked(connection, patient=patient):
                thread.connection = connection
                thread.deadline = math.inf if patient else time.monotonic() + self.lock_seconds
                yield
                self._require_time_left()
                self.flush()
        finally:
            thread.connection, thread.deadline = None, math.inf
            thread.deferred.clear()
            self._one_writer.release()

    def _require_time_left(self) -> None:
        if time.monotonic() > self._thread.deadline:
            raise TookTooLong(self.lock_seconds)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._connected() as connection, self._frozen(connection):
            try:
                self._thread.connection = connection
                yield
            finally:
                self._thread.connection = None

    @contextmanager
    def joined(self) -> Iterator[C]:
        """This thread's transaction or, outside one, any connection."""
        if connection := self._thread.connection:
            self._require_time_left()
            self.flush()
            yield connection
        else:
            with self._connected() as connection:
                yield connection

    def query(self, statement: str, *parameters: object) -> list[Row]:
        self.flush()
        return self.peek(statement, *parameters)

    def peek(self, statement: str, *parameters: object) -> list[Row]:
        """A query to which no deferred row could matter."""
        if connection := self._thread.connection:
            self._require_time_left()
            return self._rows(connection, statement, parameters)
        with self._connected() as connection:
            return self._rows(connection, statement, parameters)

    def scan(self, statement: str, *parameters: object) -> Iterator[Row]:
        with self.joined() as connection:
            yield from self._each(connection, statement, parameters)

    def execute(self, statement: str, *parameters: object) -> None:
        with self.writing():
            self.query(statement, *parameters)

    def defer(self, statement: str, *rows: Sequence[object]) -> None:
        if self._thread.connection:
            self._require_time_left()
            self._thread.deferred[statement] += rows
        else:
            with self.writing():
                self.defer(statement, *rows)

    def flush(self) -> None:
        deferred, connection = self._thread.deferred, self._thread.connection
        if deferred and connection:
            for statement in sorted(deferred, key=lambda one: not one.startswith("INSERT")):
                self._many(connection, statement, deferred.pop(statement))
