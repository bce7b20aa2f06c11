"""The process between the runner and its command, which stops whatever would outlive either.

The runner sends the command, its environment and the attempt's home over a connection, and is told
why the command cannot start, or None. When that connection closes, as it does however the runner
ends, or when the command exits, all of the command's processes are stopped and the home is removed.
The exit status is the command's.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from api.runner.process_tree import MARK, ProcessTree

RELAYED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
"""The first is passed on to the command's processes, and the others stop them."""
_PR_SET_CHILD_SUBREAPER = 36
_WATCH_SECONDS = 0.2


def supervise(runner: Connection) -> int:
    words, environment, home = runner.recv()
    signals, adopts_orphans = _signals_as_bytes(), _adopt_orphans()
    try:
        command = subprocess.Popen(words, env=environment)
    except OSError as error:
        runner.send(error.strerror)
        return 1
    tree = ProcessTree(environment[MARK], ancestor=os.getpid())
    try:
        # The command stays in the runner's process group, and so has its terminal. This process
        # leaves, so that killing that group does not kill it.
        os.setsid()
        with suppress(ConnectionError):
            runner.send(None)
        while command.returncode is None:
            ready = wait([runner, signals], None if adopts_orphans else _WATCH_SECONDS)
            received = os.read(signals, 1024) if signals in ready else b""
            if runner in ready or signal.SIGTERM in received or signal.SIGHUP in received:
                break
            if signal.SIGINT in received:
                tree.send(signal.SIGINT)
            if not adopts_orphans:
                tree.find()  # so that a process is known before it loses its parent
            _reap(command)
    finally:
        stop(tree)
        _reap(command)
        shutil.rmtree(home, ignore_errors=True)  # a runner that was killed cannot
    return 1 if command.returncode is None else shell_status(command.returncode)


def stop(tree: ProcessTree) -> None:
    if pids := ", ".join(map(str, tree.stop())):
        with suppress(BrokenPipeError):
            print(f"satchel: Cannot stop these processes of the command: {pids}.", file=sys.stderr)


def shell_status(returncode: int) -> int:
    """As a shell gives it, 128 plus the signal for a process that was killed."""
    return 128 - returncode if returncode < 0 else returncode


def handled_signals() -> list[signal.Signals]:
    """A signal that was ignored at the start, as under `nohup`, stays ignored."""
    return [number for number in RELAYED if signal.getsignal(number) != signal.SIG_IGN]


def _signals_as_bytes() -> int:
    """A descriptor that gives each signal's number. The runner has them blocked until now."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    for number in (*handled_signals(), signal.SIGCHLD):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, (*RELAYED, signal.SIGCHLD))
    return reader


def _adopt_orphans() -> bool:
    """Become the parent of any descendant that loses its own. Only Linux can do this."""
    arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
    return sys.platform == "linux" and not ctypes.CDLL(None).prctl(
        _PR_SET_CHILD_SUBREAPER, *arguments
    )


def _reap(command: "subprocess.Popen[bytes]") -> None:
    """Collect every child that has ended, the adopted ones too."""
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == command.pid and command.returncode is None:
                command.returncode = os.waitstatus_to_exitcode(ended[1])


if __name__ == "__main__":
    sys.exit(supervise(Connection(int(sys.argv[1]))))
