"""A listening socket that answers even when the process has no descriptor left."""

import logging
import os
import socket
from contextlib import suppress
from typing import Any

import msgspec

from api.calls import problems
from infrastructure.descriptors import OutOfDescriptors, is_exhaustion

_PROBLEM = msgspec.json.encode(problems.problem_of(OutOfDescriptors()))
_REFUSAL = (
    "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 2\r\n"
    f"Content-Type: {problems.MEDIA_TYPE}\r\nContent-Length: {len(_PROBLEM)}\r\n\r\n"
).encode() + _PROBLEM
_REQUEST_BYTES = 65_536


class Listener(socket.socket):
    """Answers 503 when out of descriptors, where asyncio would stop accepting in silence.

    So one descriptor is held back, and given up for as long as it takes to refuse a caller.
    """

    def __init__(self, listening: socket.socket) -> None:
        super().__init__(fileno=listening.detach())
        self._spare: int | None = None
        self._hold_spare()

    def accept(self) -> tuple[socket.socket, Any]:
        self._hold_spare()
        try:
            return super().accept()
        except OSError as error:
            if not is_exhaustion(error) or self._spare is None:
                raise
        self._release_spare()
        try:
            _refuse(super().accept()[0])
        finally:
            self._hold_spare()
        raise ConnectionAbortedError  # which asyncio takes to mean that the caller has gone

    def close(self) -> None:
        self._release_spare()
        super().close()

    def _hold_spare(self) -> None:
        if self._spare is None:
            with suppress(OSError):  # another thread has taken it, and it is tried again later
                self._spare = os.open(os.devnull, os.O_RDONLY)

    def _release_spare(self) -> None:
        if self._spare is not None:
            os.close(self._spare)
            self._spare = None


def _refuse(connection: socket.socket) -> None:
    logging.getLogger("satchel").error("out of descriptors")
    with connection, suppress(OSError):
        connection.setblocking(False)
        connection.send(_REFUSAL)
        connection.recv(_REQUEST_BYTES)  # closing with it unread would reset the connection
