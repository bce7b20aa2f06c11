"""The resident process's life: it serves one caller after another, until it has cause to end."""

import os
import socket
import sys
import sysconfig
import time
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from api.launcher import SCRIPT
from api.resident import channel
from api.resident.address import Address
from api.resident.channel import Channel
from infrastructure.edition import edition, present_edition

REST_SECONDS = 1
"""After this long without a caller it tidies up, and it then looks around this often."""
REQUEST_SECONDS = 5


class Ending(Enum):
    UNWANTED = auto()
    UNSOUND = auto()
    """A command was cut short, and may have left a lock held or a cache half made."""


def main() -> None:
    path, listening, lock = sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
    with socket.socket(fileno=listening) as listener:
        resident = Resident(Address(path), listener)
        if resident.serve() is Ending.UNSOUND:
            resident.address.hand_to_new_process(listening, lock)
        os.close(lock)  # before any caller is hung up on, since that one may start the next
    resident.hang_up()


class Resident:
    def __init__(self, address: Address, listener: socket.socket) -> None:
        self.address = address
        self._listener = listener
        self._caller: socket.socket | None = None
        self._socket = self._socket_now()
        # Before the imports, so that an upgrade in the midst of them is noticed.
        self._installation = edition(), _libraries()

    def serve(self) -> Ending:
        from api import kept
        from api.cli.main import load
        from api.resident.caller import DELEGATED
        from api.settings import read_limits

        load(DELEGATED)
        self._listener.settimeout(REST_SECONDS)
        last_call, is_tidy = time.monotonic(), True
        while self._is_at_home() and time.monotonic() - last_call < read_limits().idle_seconds:
            try:
                self._caller, _ = self._listener.accept()
            except TimeoutError:
                kept.rest(was_used=not is_tidy)
                is_tidy = True
                continue
            if not self._is_at_home() or self._installation != (present_edition(), _libraries()):
                break
            if not self._serve(Channel(self._caller)):
                return Ending.UNSOUND
            self.hang_up()
            last_call, is_tidy = time.monotonic(), False
        return Ending.UNWANTED

    def hang_up(self) -> None:
        if self._caller:
            with self._caller, suppress(OSError):
                self._caller.shutdown(socket.SHUT_RDWR)

    def _serve(self, caller: Channel) -> bool:
        """Whether this process is as sound as before. If a command fails, its caller runs it."""
        from api.resident.call import Call

        try:
            caller.connection.settimeout(REQUEST_SECONDS)
            caller.send(channel.READY)
            _, arguments, surroundings = caller.receive()
            caller.connection.settimeout(None)
        except OSError:  # it grew tired of waiting
            return True
        call = Call(caller)
        try:
            call.run(arguments, surroundings)
        except (Exception, KeyboardInterrupt):
            return False
        return not call.is_abandoned

    def _is_at_home(self) -> bool:
        with suppress(OSError):
            is_installed = Path(SCRIPT).exists() and Path(sys.executable).exists()
            return is_installed and self.address.is_private() and self._socket == self._socket_now()
        return False

    def _socket_now(self) -> tuple[int, int]:
        status = Path(self.address.path).lstat()
        return status.st_ino, status.st_mtime_ns


def _libraries() -> int:
    """Changes when a package is installed or removed."""
    return Path(sysconfig.get_path("purelib")).stat().st_mtime_ns
