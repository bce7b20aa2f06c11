"""The messages between a launcher and the resident process. Each is a kind and a value."""

import marshal
from _socket import socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# From the resident process.
READY = "ready"
"""It is this caller's turn. Until then a caller sends nothing, and so may simply leave."""
READ = "read"
WRITE = "write"
EXIT = "exit"

# From a launcher. It interrupts its command by sending no more.
RUN = "run"
INPUT = "input"

_LENGTH_BYTES = 4


class Channel:
    def __init__(self, connection: socket) -> None:
        self.connection = connection
        self._received = bytearray()

    def send(self, kind: str, *values: object) -> None:
        data = marshal.dumps((kind, *values))  # type: ignore[arg-type]
        self.connection.sendall(len(data).to_bytes(_LENGTH_BYTES) + data)

    def receive(self) -> "tuple[Any, ...]":
        """Raises `ConnectionError` once the other side has sent its last."""
        received = self._received
        while len(received) < (end := _LENGTH_BYTES + int.from_bytes(received[:_LENGTH_BYTES])):
            if not (more := self.connection.recv(1 << 16)):
                raise ConnectionError
            received += more
        message: tuple[Any, ...] = marshal.loads(received[_LENGTH_BYTES:end])
        del received[:end]
        return message
