"""Having the resident process run a command. Whenever it cannot, the command runs by itself."""

import io
import os
import sys
from _socket import SHUT_WR, socket

from api.resident import channel
from api.resident.address import Address
from api.resident.channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

SETTING = "SATCHEL_RESIDENT"
DELEGATED = ("hook", "map", "open", "pack", "search", "--version")
"""They end soon, and running one again after it was cut short records nothing twice."""
TURN_SECONDS = 1.5
"""The process runs one command at a time. A caller that waits longer is quicker by itself."""

_OWN_FILES = ("/dev/", "/proc/")
"""Such a path means something else in another process."""
_BROKEN_PIPE, _INTERRUPTED = 1, 130


def delegated(arguments: list[str]) -> int | None:
    """The command's exit status, or None if it has yet to be run."""
    if not arguments or os.environ.get(SETTING, "").strip().lower() in ("off", "0", "false", "no"):
        return None
    try:
        if arguments[0] == "mcp" and not any(one.startswith("--attempt") for one in arguments):
            Address().start()
        names_own_file = any(one.rpartition("=")[2].startswith(_OWN_FILES) for one in arguments)
        if arguments[0] not in DELEGATED or names_own_file:
            return None
        turn = _turn(Address(), may_start=arguments[0] == "hook")
        return _Call(turn).run(arguments) if turn else None
    except OSError:
        return None
    except KeyboardInterrupt:
        return _INTERRUPTED


def _turn(address: Address, *, may_start: bool) -> Channel | None:
    """A process that finds itself out of date hangs up and ends, so a hook starts the next."""
    if (turn := _awaited(address.connect())) or not may_start:
        return turn
    address.start()
    return _awaited(address.connect())


def _awaited(connection: socket | None) -> Channel | None:
    """Raises `TimeoutError` if the process is busy for too long."""
    if connection is None:
        return None
    turn = Channel(connection)
    connection.settimeout(TURN_SECONDS)
    try:
        turn.receive()
    except ConnectionError:
        connection.close()
        return None
    connection.settimeout(None)
    return turn


class _Call:
    def __init__(self, turn: Channel) -> None:
        self._turn = turn
        self._read = b""
        self._status: int | None = None
        """What to exit with if the process is lost."""

    def run(self, arguments: list[str]) -> int | None:
        try:
            self._turn.send(channel.RUN, arguments, _surroundings())
            try:
                return self._follow()
            except KeyboardInterrupt:
                self._status = _INTERRUPTED
                self._turn.connection.shutdown(SHUT_WR)
                return self._follow()
        except OSError:
            if self._read:
                sys.stdin = io.TextIOWrapper(io.BufferedReader(_Reread(self._read)))
            return self._status
        finally:
            self._turn.connection.close()

    def _follow(self) -> int:
        while True:
            match self._turn.receive():
                case channel.READ, size:
                    self._read += (data := os.read(0, size))
                    self._turn.send(channel.INPUT, data)
                case channel.WRITE, pieces if not _written(pieces):
                    return _BROKEN_PIPE
                case channel.EXIT, status, pieces:
                    return int(status) if _written(pieces) else _BROKEN_PIPE


def _surroundings() -> dict[str, object]:
    """All that a command may take from its process. `Surroundings` reads it."""
    environment, umask = dict(os.environ), os.umask(0o077)
    os.umask(umask)
    if os.isatty(1):
        environment.setdefault("COLUMNS", str(os.get_terminal_size(1).columns))
    return {
        "folder": os.getcwd(),
        "environment": environment,
        "umask": umask,
        "terminals": [os.isatty(descriptor) for descriptor in range(3)],
        "error_encoding": sys.stderr.encoding if sys.stderr else "utf-8",
    }


def _written(pieces: list[tuple[int, bytes]]) -> bool:
    try:
        for descriptor, data in pieces:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
    except OSError:
        return False
    return True


class _Reread(io.RawIOBase):
    """Standard input, from its start, though a process that is now lost was sent some of it."""

    def __init__(self, start: bytes) -> None:
        self._start = io.BytesIO(start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        return self._start.readinto(buffer) or os.readv(0, [buffer])
