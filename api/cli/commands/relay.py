"""`relay`."""

import os
import signal
from threading import Event
from typing import Annotated

import typer

from api.settings import read_settings
from api.wiring import open_store, wire
from domain.errors import Invalid, Refusal
from infrastructure.store.relays import RelayCursors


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
    from infrastructure.kafka.relay import Relay
    from infrastructure.kafka.topic import KafkaTopic, client_settings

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
