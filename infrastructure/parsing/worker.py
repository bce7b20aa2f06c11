"""A parser's process. It imports little, so that it starts quickly."""

import gc
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import Executor

import msgspec

from domain.facts import Facts
from infrastructure.languages import language_of

Batch = Sequence[tuple[str, str]]
"""Paths, each with its text."""


def start(count: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Otherwise a new interpreter imports from the current folder, which is the user's repository.
    os.environ["PYTHONSAFEPATH"] = "1"
    return ProcessPoolExecutor(count, get_context("spawn"), _live_for_the_parent)


def parse(batch: Batch, seconds: float) -> bytes:
    """The encoded facts of each file, with None for one that could not be parsed."""
    from infrastructure.parsing.extraction import extract
    from infrastructure.parsing.syntax import ParseFailure

    found: list[Facts | None] = []
    for path, text in batch:
        language = language_of(path)
        try:
            found.append(extract(path, text, language, seconds) if language else None)
        except ParseFailure:
            found.append(None)
    return msgspec.msgpack.encode(found)


def _live_for_the_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(100_000)  # work here makes millions of objects, and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
