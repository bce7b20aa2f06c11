"""The log's rates, each beside its baseline. SATCHEL_DATABASE_URL may name an empty database."""

import os
import resource
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec.structs import replace

from api.calls.batch import Batch, Command
from api.calls.routes import run_batch
from api.cli.output import table
from api.clients.local import LocalClient
from api.settings import read_settings
from api.wiring import open_store, wire
from application.access import tokens
from application.audit import rebuilding
from application.audit.upkeep import catch_up
from application.runs import checkpoints, starting, status
from benchmarks import load
from domain.entities.card import CARD
from domain.identity import DEFAULT
from domain.log.envelope import Scope
from domain.runs.events import Checkpointed, RunEnded, UsageRecorded
from infrastructure.store.log import INSERT

SCOPE = Scope(DEFAULT, DEFAULT)
BATCH = 1000
SMALL_EVENTS = 10_000

Row = tuple[str, float, str, float]


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Bench:
    def __init__(self, home: Path) -> None:
        self.settings = replace(read_settings(), home=home)
        self.store = open_store(self.settings)
        self.services = wire(self.settings, opened=self.store)
        self.call, self.log, self._numbers = LocalClient(self.services), self.store.log, count()
        self.call(run_batch, Batch((Command("PUT", "/cards/card", {"title": "Rotate"}),)))
        self.call(starting.start_run, starting.StartRun("card", "run"))
        self._saved = self.log.stream(SCOPE, CARD.stream("card"), self.log.head())[0].event
        self._started = self.log.stream(SCOPE, "run/run", self.log.head())[0].event

    def append_batch(self) -> None:
        """Fifty runs of twenty events, each with two revisions of its card."""
        step = [Checkpointed("after_answer", "current"), UsageRecorded("a", "worker", "m", 9, 9, 0)]
        with self.log.writing():
            for number in (next(self._numbers) for _ in range(BATCH // 20)):
                now, life = self.services.now(), [self._started, *step * 8, RunEnded("failed", "x")]
                self.log.append(SCOPE, CARD.stream(f"k{number}"), [self._saved] * 2, "a", now)
                self.log.append(SCOPE, f"run/r{number}", life, "a", now)

    def fill(self, events: int) -> None:
        while self.log.head() < events:
            self.append_batch()
        catch_up(self.services)

    def batched(self) -> Iterator[Row]:
        """The baseline inserts the same rows again, ready made, and they are then deleted."""
        database, ours, puts, raw = self.store.database, [], [], []
        for _ in range(20):
            puts.append(self._put_cards())
            ours.append(seconds_for(self.append_batch))
            links = self.log.rows(None, self.log.head() - BATCH, self.log.head(), BATCH)
            rows = [
                (one.position + BATCH, f"raw{one.originator_id}", *one[2:5], "raw", one.hash)
                for one in links
            ]
            raw.append(seconds_for(lambda rows=rows: database.defer(INSERT, *rows)))  # type: ignore[misc]
            database.execute("DELETE FROM satchel_log WHERE organization = 'raw'")
        for measure, seconds in (("batched appends/s", ours), ("cards put in a batch/s", puts)):
            yield measure, BATCH / median(seconds), "raw batched inserts", BATCH / median(raw)

    def _put_cards(self) -> float:
        paths = (f"/cards/b{next(self._numbers)}" for _ in range(BATCH))
        batch = Batch(tuple(Command("PUT", path, {"title": "Rotate"}) for path in paths))
        return seconds_for(lambda: self.call(run_batch, batch))

    def over_http(self, seconds: float) -> Iterator[Row]:
        token = self.call(tokens.create_token, tokens.CreateToken("editor")).token
        own = {"SATCHEL_HOME": str(self.settings.home), "SATCHEL_MAX_REQUESTS_PER_SECOND": "999999"}
        rates = []
        for command in (
            ["satchel.py", "serve"],
            ["-m", "uvicorn", "benchmarks.load:empty", "--no-access-log"],
        ):
            with load.serving(*command, environment=os.environ | own) as port:
                rates.append(load.puts_per_second(port, token, seconds))
        yield "appends over HTTP/s", rates[0], "an empty FastAPI route", rates[1]

    def latencies(self) -> list[float]:
        """Of a checkpoint, and of reading a run as of a time, in milliseconds."""
        id = self.call(starting.claim_card, starting.StartRun("card")).id
        then = self.services.now()
        self.append_batch()
        check, read = checkpoints.Checkpoint(id), status.GetRun(id, as_of=then)
        works = (
            lambda: self.call(checkpoints.checkpoint, check),
            lambda: self.call(status.get_run, read),
        )
        medians = [1000 * median(seconds_for(work) for _ in range(100)) for work in works]
        self.call(checkpoints.cancel, checkpoints.Cancel(id))
        return medians

    def rebuilt(self) -> Iterator[Row]:
        def read_raw() -> None:
            with self.store.database.snapshot():
                sum(1 for _ in self.store.database.scan("SELECT * FROM satchel_log ORDER BY 1"))

        events = self.log.head()
        seconds = seconds_for(
            lambda: self.call(rebuilding.rebuild_read_models, rebuilding.Rebuild())
        )
        yield "events rebuilt/s", events / seconds, "rows read raw", events / seconds_for(read_raw)


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main(
    events: Annotated[int, typer.Option(help="How long the large log is.")] = 1_000_000,
    seconds: Annotated[float, typer.Option(help="How long to load each server.")] = 8,
) -> None:
    with TemporaryDirectory() as home:
        bench = Bench(Path(home))
        bench.fill(SMALL_EVENTS)
        small = bench.latencies()
        rows = [*bench.batched(), *bench.over_http(seconds)]
        bench.fill(events)
        for name, large, before in zip(
            ("checkpoint", "as_of"), bench.latencies(), small, strict=True
        ):
            rows.append((f"{name} ms", large, f"at {SMALL_EVENTS:,} events", before))
        memory = peak_megabytes()
        rows += bench.rebuilt()
        rows.append(("peak MB after the rebuild", peak_megabytes(), "before it", memory))
    cells = [(name, f"{a:,.2f}", peer, f"{b:,.2f}", f"{a / b:.3f}") for name, a, peer, b in rows]
    print(table(("MEASURE", "SATCHEL", "BASELINE", "", "RATIO"), cells))


if __name__ == "__main__":
    typer.run(main)
