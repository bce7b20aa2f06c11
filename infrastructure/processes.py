"""Spreading heavy jobs over the machine's processors."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice
from typing import TypeVar

from domain.errors import Unavailable
from infrastructure.parsing import worker

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_PROCESSES = 4
"""Each holds a whole job in memory."""


def in_processes(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """As `map`, holding only a few jobs at a time. A lone job is not worth a process."""
    remaining = iter(jobs)
    first = list(islice(remaining, min(os.cpu_count() or 1, MOST_PROCESSES)))
    if len(first) < 2:
        yield from map(work, chain(first, remaining))
        return
    executor = worker.start(len(first))
    pending: deque[Future[Result]] = deque()
    try:
        for job in chain(first, remaining):
            pending.append(executor.submit(work, job))
            if len(pending) > len(first):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenExecutor as error:
        raise Unavailable("An indexing process was killed. Memory may have run out.") from error
    finally:
        executor.shutdown(cancel_futures=True)
