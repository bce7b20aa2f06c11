"""`export`, `import` and `relay`, which open the store themselves and cover every organization."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Event
from typing import IO, Annotated

import typer

from api.cli.output import remark
from api.cli.progress import progress_bar
from api.local import LocalClient
from api.settings import Settings, read_settings
from api.wiring import open_store, wire
from domain.errors import Invalid, Refusal
from infrastructure.store.relays import RelayCursors


def export(
    file: Annotated[Path, typer.Argument(help="Where to write it, or - for stdout.")],
) -> None:
    """Write the whole store to one file, while servers go on running.

    Example: satchel export backup.jsonl.gz
    """
    from infrastructure.store import archive

    database = open_store(_own_settings()).database
    with progress_bar() as progress, _replacing(file) as stream:
        rows = archive.export(database, stream, progress)
    remark(f"Exported {rows:,} rows.")


def _own_settings() -> Settings:
    """Or an empty local store could pass for a backup of the server's."""
    if (settings := read_settings()).server:
        raise Invalid("This opens the store itself. Run it where that is, without SATCHEL_SERVER.")
    return settings


@contextmanager
def _replacing(file: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and only its owner can read it."""
    try:
        if str(file) == "-":
            yield sys.stdout.buffer
            return
        with NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.") as partial:
            yield partial
            partial.flush()
            os.fsync(partial.fileno())
            os.link(partial.name, whole := f"{partial.name}.whole")
            Path(whole).replace(file)
    except OSError as error:
        raise Refusal(f"Cannot write {file}: {error.strerror}.") from error


def restore(file: Annotated[Path, typer.Argument(help="An export, or - for stdin.")]) -> None:
    """Fill an empty store from an export. It is verified before it is committed.

    Example: satchel import backup.jsonl.gz
    """
    from application.verification import Verify, verify
    from infrastructure.store import archive

    try:
        stream = sys.stdin.buffer if str(file) == "-" else file.open("rb")
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from error
    settings = _own_settings()
    with stream, progress_bar() as progress:
        services = wire(settings, progress, store := open_store(settings))

        def check() -> None:
            for organization in services.log.organizations():
                for fault in LocalClient(services, organization)(verify, Verify()).faults:
                    raise archive.Unsound(f"at position {fault.position}, {fault.problem}")

        rows = archive.restore(store.database, stream, check, progress)
    remark(f"Imported {rows:,} rows.")


def relay(
    topic: Annotated[
        str, typer.Option(help="Each topic has a cursor of its own.")
    ] = "satchel.events",
    after: Annotated[
        int | None, typer.Option(min=0, help="Start again after this position. 0 sends it all.")
    ] = None,
    lease: Annotated[
        int, typer.Option(min=1, max=3600, help="Seconds until a standby takes over.")
    ] = 15,
    once: Annotated[bool, typer.Option("--once", help="Stop when it has caught up.")] = False,
    status: Annotated[
        bool, typer.Option("--status", help="Print the lag, and fail if no relay is active.")
    ] = False,
) -> None:
    """Stream every event to Kafka. Run several: one is active, and the others stand by.

    It finds the brokers in SATCHEL_KAFKA_SERVERS.

    Example: satchel relay --topic satchel.events
    """
    from api.http.telemetry import log_to_stderr
    from api.relay import Relay
    from infrastructure.kafka import KafkaTopic, client_settings

    settings = read_settings()
    services = wire(settings, opened=(store := open_store(settings)))
    cursors, head = RelayCursors(store.database), services.log.head()
    if status:
        print(f"{topic}: {head - cursors.positions().get(topic, 0):,} events behind")
        if cursors.holder(topic, services.now()) is None:
            raise Refusal("No relay is active.")
        return
    if after is not None and after > head:
        raise Invalid(f"--after is {after}, and the log ends at {head}.")
    sink, stop = KafkaTopic(topic, client_settings(os.environ)), Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    log_to_stderr()
    Relay(services, cursors, sink, lease, after, stop).run(once=once)
