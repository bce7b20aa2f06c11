"""The small files in which a hook leaves word for a later one, or for the MCP server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock

from api import hook_call
from api.home import home_folder
from api.wiring import make_home
from infrastructure.files import PARTIAL, replacing

T = TypeVar("T")

KEPT_SECONDS = 7 * 86_400
_LOCK = "lock"
_OF_SESSIONS = ("calls", "snapshot", "ticket", "transcript")


class Scratch:
    def __init__(self) -> None:
        self.folder = Path(hook_call.folder())
        make_home(Path(home_folder()))
        self.folder.mkdir(0o700, exist_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held only while these files are read and written."""
        with FileLock(self.folder / _LOCK, poll_interval=0.002):
            yield

    def get(self, name: str, shape: type[T]) -> T | None:
        """Another release may have written it, in another shape."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.msgpack.decode((self.folder / name).read_bytes(), type=shape)
        return None

    def put(self, name: str, value: object) -> None:
        with replacing(self.folder / name, durable=False) as file:
            file.write(msgspec.msgpack.encode(value))

    def names(self, start: str) -> list[str]:
        return [one.name for one in self.folder.glob(f"{start}*") if one.suffix != PARTIAL]

    def remove(self, *names: str) -> None:
        for name in names:
            (self.folder / name).unlink(missing_ok=True)

    def tidy(self) -> None:
        """Remove what sessions that never ended have left."""
        for path in (it for kind in _OF_SESSIONS for it in self.folder.glob(f"{kind}-*")):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                    path.unlink()
