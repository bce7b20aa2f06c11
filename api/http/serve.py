"""Serving until told to stop, and then finishing the requests in hand."""

import logging
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

import uvicorn

from api.console.auth import ConsoleAuth
from api.http.app import create_app
from api.http.listener import Listener
from api.http.telemetry import log_to_stderr
from application.audit.upkeep import catch_up
from application.core.context import Services
from application.runs.expiry import record_expiries
from domain.errors import Unavailable

GRACE_SECONDS = 30
UPKEEP_SECONDS = 5
LOOPBACK = "127.0.0.1"


def serve(services: Services, host: str, port: int, console_auth: ConsoleAuth) -> None:
    listener, server = _listen(host, port), _server(services, console_auth)
    # uvicorn raises the signal again once it has stopped. A stop that was asked for is a success.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    log_to_stderr()
    logging.getLogger("satchel").info("listening", extra={"fields": {"url": _url(listener)}})
    Thread(target=_keep_up, args=[services, server, True], daemon=True).start()
    server.run([listener])


def _keep_up(services: Services, server: uvicorn.Server, keeps_time: bool = False) -> None:
    """Catch up regularly, so that no query meets a backlog and no erased text stays in a cache."""
    while not server.should_exit:
        with suppress(Exception):  # readiness reports it
            catch_up(services)
            if keeps_time:
                record_expiries(services)
        time.sleep(UPKEEP_SECONDS)


@contextmanager
def beside(
    services: Services, port: int = 0, console_auth: ConsoleAuth | None = None
) -> Iterator[str]:
    """Serve quietly on loopback for as long as the block lasts, and give the address."""
    listener, server = _listen(LOOPBACK, port), _server(services, console_auth)
    url, thread = _url(listener), Thread(target=server.run, args=[[listener]])
    thread.start()
    Thread(target=_keep_up, args=[services, server], daemon=True).start()
    try:
        yield url
    finally:
        server.should_exit = True
        thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Unavailable(f"Cannot listen on {host} port {port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Listener(listener)


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _server(services: Services, console_auth: ConsoleAuth | None) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(services, lambda: server.should_exit, console_auth),
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server: uvicorn.Server = uvicorn.Server(config)
    return server
