"""Connections to either database, in eventsourcing's pool.

It connects on demand, in the caller's thread. So service resumes as soon as the database does,
and a failure to connect gives its own cause.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakSet

from eventsourcing.persistence import Connection, ConnectionPool, ConnectionUnavailableError

from domain.errors import Unavailable


class Driver(Protocol):
    """A connection as Python's database API has it."""

    def cursor(self) -> Any: ...

    def commit(self) -> None: ...

    def rollback(self) -> None: ...

    def close(self) -> None: ...


C = TypeVar("C", bound=Driver)


class _Pooled(Connection[Any], Generic[C]):
    def __init__(self, driver: C) -> None:
        super().__init__()
        self.driver = driver
        self.idle_since: float | None = None

    def cursor(self) -> Any:
        return self.driver.cursor()

    def commit(self) -> None:
        self.driver.commit()

    def rollback(self) -> None:
        self.driver.rollback()

    def _close(self) -> None:
        self.driver.close()
        super()._close()


class Pool(ConnectionPool[_Pooled[C]]):
    def __init__(
        self,
        connect: Callable[[], C],
        is_usable: Callable[[C, float], bool],
        *,
        size: int,
        wait_seconds: float,
    ) -> None:
        """`is_usable` is asked of a connection before each reuse, with its seconds of idleness."""
        super().__init__(pool_size=size, max_overflow=0, pool_timeout=wait_seconds)
        self._connect = connect
        self._is_usable = is_usable
        _pools.add(self)

    def close_idle(self) -> None:
        for pooled in [self.get_connection() for _ in range(self.num_in_pool)]:
            pooled.close()
            self.put_connection(pooled)

    def _create_connection(self) -> _Pooled[C]:
        return _Pooled(self._connect())

    @contextmanager
    def borrowed(self) -> Iterator[C]:
        pooled = self._usable()
        try:
            yield pooled.driver
        finally:
            pooled.idle_since = time.monotonic()
            self.put_connection(pooled)

    def _usable(self) -> _Pooled[C]:
        while True:
            try:
                pooled = self.get_connection()
            except ConnectionUnavailableError as error:
                raise Unavailable("Every connection to the database is in use.") from error
            since = pooled.idle_since
            if since is None or self._is_usable(pooled.driver, time.monotonic() - since):
                return pooled
            pooled.close()
            self.put_connection(pooled)


_pools: WeakSet[Pool[Any]] = WeakSet()


def close_idle_connections() -> None:
    """Those of every pool in this process. A pool connects again when it is next used."""
    for pool in list(_pools):
        pool.close_idle()
