"""Spreading heavy jobs over the machine's processors."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import chain, islice
from typing import TypeVar

from domain.errors import Unavailable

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
    executor = start_processes(len(first))
    pending: deque[Future[Result]] = deque()
    try:
        for job in chain(first, remaining):
            pending.append(executor.submit(work, job))
            if len(pending) > 2 * len(first):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenExecutor as error:
        raise Unavailable("An indexing process was killed. Memory may have run out.") from error
    finally:
        executor.shutdown(cancel_futures=True)


def start_processes(count: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Otherwise a new interpreter imports from the current folder, which is the user's repository.
    os.environ["PYTHONSAFEPATH"] = "1"
    return ProcessPoolExecutor(count, get_context("spawn"), _start_worker)


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    os.chdir("/")  # it may outlive the folder that it was started in
    gc.set_threshold(100_000)  # work here makes millions of objects, and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
