"""Serving until told to stop, and then finishing the requests in hand."""

import logging
import signal
import socket

import uvicorn

from api.http.app import create_app
from api.http.telemetry import log_to_stderr
from application.context import Services
from domain.errors import Unavailable

GRACE_SECONDS = 30


def serve(services: Services, host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Unavailable(f"Cannot listen on {host} port {port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        create_app(services),
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has stopped. A stop that was asked for is a success.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    log_to_stderr()
    address = f"[{host}]" if family == socket.AF_INET6 else host
    url = f"http://{address}:{listener.getsockname()[1]}"
    logging.getLogger("satchel").info("listening", extra={"fields": {"url": url}})
    server.run([listener])
