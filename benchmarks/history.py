"""History's questions at 10,000 runs and at 100,000. The arguments may be two empty databases.

Both histories span the same 90 days, so each answer covers ten times as many runs in the larger.
"""

import sys
from collections.abc import Callable
from dataclasses import replace as with_fields
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from api.calls.batch import Batch, Command
from api.calls.routes import run_batch
from api.cli.output import table
from api.clients.local import LocalClient
from api.settings import read_settings
from api.wiring import wire
from application.audit.upkeep import catch_up
from application.core.context import Services
from application.history.run_lists import ListRuns, list_runs
from application.history.totals import GetReport, get_report
from application.runs.starting import StartRun, start_run
from benchmarks.store import seconds_for
from domain.identity import DEFAULT
from domain.log.envelope import Scope
from domain.runs.events import RunEnded, UsageRecorded

SIZES = 10_000, 100_000
START, SPAN = datetime(2026, 1, 1, tzinfo=UTC), timedelta(days=90)
STATIONS, BATCH, REPEATS = 7, 1000, 31
ENDS = (
    *[RunEnded("completed", "completed")] * 7,
    *[RunEnded("blocked", "superseded")] * 2,
    RunEnded("failed", "failed"),
)
SINCE, UNTIL = "2026-02-01", "2026-02-28"


def fill(services: Services, runs: int) -> LocalClient:
    """One run is started as usual. The others are copies of it, appended to the log."""
    call = LocalClient(with_fields(services, now=lambda: START))
    log, scope = services.log, Scope(DEFAULT, DEFAULT)
    call(run_batch, Batch((Command("PUT", "/cards/card", {"title": "Rotate"}),)))
    call(start_run, StartRun("card", "run"))
    started = log.stream(scope, "run/run", log.head())[0].event
    for first in range(0, runs, BATCH):
        with log.writing():
            for number in range(first, first + BATCH):
                start = replace(started, station=f"s{number % STATIONS}")
                usage = UsageRecorded(f"a{number % 3}", "worker", "m", 9000, 800, 0.04)
                life = [start, usage, ENDS[number % len(ENDS)]]
                log.append(scope, f"run/r{number}", life, "a", START + SPAN * number / runs)
    catch_up(services)
    return LocalClient(services)


QUESTIONS: dict[str, Callable[[LocalClient], object]] = {
    "A page of one station's superseded runs": lambda call: call(
        list_runs, ListRuns(station="s3", status="blocked")
    ),
    "A page of a month's superseded runs": lambda call: call(
        list_runs, ListRuns(status="blocked", since=SINCE, until=UNTIL)
    ),
    "A page of those since a time of day": lambda call: call(
        list_runs, ListRuns(status="blocked", since="2026-03-20T12:30")
    ),
    "A page of one agent's runs": lambda call: call(list_runs, ListRuns(agent="a1")),
    "A page of runs by reason": lambda call: call(list_runs, ListRuns(reason="superseded")),
    "A page of running runs": lambda call: call(list_runs, ListRuns(status="running")),
    "A page of all runs": lambda call: call(list_runs, ListRuns()),
    "A month's report by day and station": lambda call: call(
        get_report, GetReport(("day", "station"), SINCE, UNTIL)
    ),
}


def main(*urls: str) -> None:
    with TemporaryDirectory() as folder:
        calls = []
        for runs, url in zip(SIZES, urls or (None, None), strict=True):
            settings = replace(read_settings(), home=Path(folder, str(runs)), database_url=url)
            calls.append(fill(wire(settings), runs))
        rows = []
        for name, ask in QUESTIONS.items():
            turns = [[seconds_for(partial(ask, call)) for call in calls] for _ in range(REPEATS)]
            small, large = (1000 * median(one) for one in zip(*turns, strict=True))
            rows.append((name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.2f}"))
    print(table(("QUESTION", *(f"MS AT {runs:,}" for runs in SIZES), "RATIO"), rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
