"""Running one caller's command as if in that caller's own process."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from api import kept
from api.cli.main import run
from api.resident import channel
from api.resident.channel import Channel

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_STDOUT, _STDERR = 1, 2
_MOST_READ_BYTES = 1 << 16


class Surroundings(Struct, frozen=True):
    folder: str
    environment: dict[str, str]
    umask: int
    terminals: tuple[bool, bool, bool]
    """Whether each of the standard streams is one."""
    error_encoding: str


class Call:
    """Output is held back until the command ends, so that one that is run again prints it once.

    Only what comes before any result, such as a progress bar, is passed on as it is written.
    """

    def __init__(self, caller: Channel) -> None:
        self.is_abandoned = False
        """Whether the caller has pressed Ctrl-C or has gone, before the command's end."""
        self._caller = caller
        self._sending = threading.Lock()
        self._input: SimpleQueue[bytes] = SimpleQueue()
        self._held: list[tuple[int, bytes]] = []
        self._is_running = False
        self._goes_on_alone = False
        """A hook that ran out of time finishes, so that the next does not start from nothing."""

    def run(self, arguments: list[str], given: object) -> None:
        self._is_running = True
        self._goes_on_alone = arguments[0] == "hook"
        signal.signal(signal.SIGINT, self._interrupt)
        with self._within(msgspec.convert(given, Surroundings)):
            threading.Thread(target=self._listen, daemon=True).start()
            try:
                status = run(arguments)
            finally:
                self._is_running = False
            self._send(channel.EXIT, status, self._held)
            kept.note_heads()

    def read(self, size: int) -> bytes:
        self._send(channel.READ, min(size, _MOST_READ_BYTES))
        return self._input.get()

    def write(self, descriptor: int, data: bytes) -> None:
        if descriptor == _STDOUT or self._held:
            self._held.append((descriptor, data))
        else:
            self._send(channel.WRITE, [(descriptor, data)])

    def _send(self, kind: str, *values: object) -> None:
        with self._sending, suppress(OSError):  # `_listen` notices that the caller has gone
            self._caller.send(kind, *values)

    def _listen(self) -> None:
        with suppress(OSError):
            while True:
                self._input.put(self._caller.receive()[1])
        if self._goes_on_alone:
            self._input.put(b"")
        elif self._is_running:
            self.is_abandoned = True
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _interrupt(self, *_: object) -> None:
        """A signal that comes late must not reach the next caller's command."""
        if self._is_running and self.is_abandoned:
            raise KeyboardInterrupt

    @contextmanager
    def _within(self, given: Surroundings) -> Iterator[None]:
        streams, environment = (sys.stdin, sys.stdout, sys.stderr), dict(os.environ)
        stdin, stdout, stderr = (_Stream(self, *one) for one in enumerate(given.terminals))
        umask = os.umask(given.umask)
        try:
            _set_environment(given.environment)
            sys.stdin = io.TextIOWrapper(io.BufferedReader(stdin, _MOST_READ_BYTES), "utf-8")
            sys.stdout = io.TextIOWrapper(stdout, "utf-8", write_through=True)
            sys.stderr = io.TextIOWrapper(
                stderr, given.error_encoding, "backslashreplace", write_through=True
            )
            with chdir(given.folder):
                yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
            _set_environment(environment)
            os.umask(umask)


class _Stream(io.RawIOBase):
    """One of the caller's standard streams."""

    def __init__(self, call: Call, descriptor: int, is_terminal: bool) -> None:
        self.name = descriptor
        self._call = call
        self._is_terminal = is_terminal

    def isatty(self) -> bool:
        return self._is_terminal

    def readable(self) -> bool:
        return not self.writable()

    def writable(self) -> bool:
        return self.name in (_STDOUT, _STDERR)

    def readinto(self, buffer: "WriteableBuffer") -> int:
        room = memoryview(buffer)
        data = self._call.read(len(room))
        room[: len(data)] = data
        return len(data)

    def write(self, buffer: "ReadableBuffer") -> int:
        if data := bytes(buffer):
            self._call.write(self.name, data)
        return len(data)


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)
