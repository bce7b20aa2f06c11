"""Where the resident process listens, and how it is started."""

import fcntl
import os
import sys
import zlib
from _socket import AF_UNIX, socket

from api.home import home_folder
from api.launcher import ROOT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_INHERITED = ("PATH", "PYTHON", "LANG", "LC_", "LD_", "DYLD_", "SATCHEL_MAX_IDLE_SECONDS")
"""The variables that it starts with. Any others, tokens among them, come and go with each call."""
_MAIN = "import sys; sys.path.insert(0, sys.argv[1]); import api.resident.process as it; it.main()"
_WAITING_CALLERS = 128


class Address:
    """There is one for each home, installation, and view of the machine's files."""

    def __init__(self, path: str = "") -> None:
        self.path = path or f"{home_folder()}/resident/{_name()}"
        self.folder, self._name = os.path.split(self.path)

    def is_private(self) -> bool:
        """Whether nobody else can reach the socket, or put their own in its place."""
        status = os.lstat(self.folder)
        return status.st_uid == os.geteuid() and not status.st_mode & 0o077

    def connect(self) -> socket | None:
        connection = socket(AF_UNIX)
        connection.setblocking(False)  # or a full queue would hold this caller up
        try:
            if self.is_private():
                self._within_folder(connection.connect)
                return connection
        except OSError:
            pass
        connection.close()
        return None

    def start(self) -> None:
        """Start the process, unless there is one. It can be connected to as soon as this returns.

        One lock is held while it is being started, and another for as long as it lives.
        """
        os.makedirs(os.path.dirname(self.folder), 0o700, exist_ok=True)
        os.makedirs(self.folder, 0o700, exist_ok=True)
        if not self.is_private():
            return
        with open(f"{self.path}.start", "w") as starting, open(f"{self.path}.lock", "w") as lock:
            fcntl.flock(starting, fcntl.LOCK_EX)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            listener = socket(AF_UNIX)
            try:
                if os.path.lexists(self.path):
                    os.unlink(self.path)
                self._within_folder(listener.bind)
                os.chmod(self.path, 0o600)
                listener.listen(_WAITING_CALLERS)
                self.hand_to_new_process(listener.fileno(), lock.fileno())
            finally:
                listener.close()

    def hand_to_new_process(self, listener: int, lock: int) -> None:
        import subprocess

        subprocess.Popen(
            [sys.executable, "-P", "-c", _MAIN, ROOT, self.path, str(listener), str(lock)],
            cwd="/",
            env={name: it for name, it in os.environ.items() if name.startswith(_INHERITED)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=(listener, lock),
            start_new_session=True,
        )

    def _within_folder(self, use: "Callable[[str], None]") -> None:
        """A socket's path may have only about 100 bytes, which a home's can exceed."""
        here = os.open(".", os.O_RDONLY)
        try:
            os.chdir(self.folder)
            use(self._name)
        finally:
            os.fchdir(here)
            os.close(here)


def _name() -> str:
    """A caller in a container, or with other groups, would see other files than the process."""
    mounts = "/proc/self/ns/mnt"
    view = os.readlink(mounts) if os.path.islink(mounts) else "", os.getegid(), os.getgroups()
    release = sys.executable, sys.version, sys.getfilesystemencoding(), ROOT
    return f"{zlib.crc32(ascii((os.uname().nodename, view, release)).encode()):08x}"
