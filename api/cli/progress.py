"""A progress bar on stderr, for a terminal, once the work has proved slow."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from projections.packs.index import Progress

if TYPE_CHECKING:
    import rich.progress

DELAY_SECONDS = 0.5

_bars: list[Progress] = []


def report(step: str, done: int, total: int) -> None:
    """Move the bar that is open, if one is. A store that is kept open outlives many."""
    for show in _bars[-1:]:
        show(step, done, total)


@contextmanager
def reporting_to(show: Progress) -> Iterator[None]:
    _bars.append(show)
    try:
        yield
    finally:
        _bars.pop()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield report
        return
    started = time.monotonic()
    bar: rich.progress.Progress | None = None
    with ExitStack() as stack:

        def show(step: str, done: int, total: int) -> None:
            nonlocal bar
            if bar is None and time.monotonic() - started > DELAY_SECONDS:
                bar = stack.enter_context(_bar())
            if bar is not None:
                bar.update(bar.task_ids[0], description=step, completed=done, total=total)

        stack.enter_context(reporting_to(show))
        yield report


def _bar() -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    return bar
