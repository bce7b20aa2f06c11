"""An agent's command, under a supervisor and with its output scrubbed."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path
from threading import Thread
from uuid import uuid4

from api.launcher import SATCHEL
from api.runner import supervisor, terminal
from api.runner.process_tree import MARK, ProcessTree
from api.runner.scrubber import Scrubber, pump
from domain.errors import Refusal


@contextmanager
def running(
    command: Sequence[str],
    environment: Mapping[str, str],
    scrubbers: tuple[Scrubber, Scrubber],
    *,
    home: str,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start the command and yield its supervisor, which exits once all of its processes have.

    They get the runner's signals. When the block or the runner ends, they are stopped and `home`,
    the attempt's own folder, is removed.
    """
    mark, restore_terminal = uuid4().hex, terminal.saved_modes()
    connection, far_end = Pipe()
    with far_end:
        process = _start_supervisor(far_end.fileno())
    with _relaying_signals(process), _passing_output(process, scrubbers):
        try:
            with suppress(EOFError, ConnectionError):  # it was killed, as its status will say
                connection.send((list(command), {**environment, MARK: mark}, home))
                if reason := connection.recv():
                    raise Refusal(f"Cannot run {command[0]!r}: {reason}.")
            yield process
        finally:
            connection.close()
            if process.wait() < 0:  # the supervisor itself was killed
                supervisor.stop(ProcessTree(mark))
            if exit_status(process) > 128:  # a command that was killed may have left it raw
                restore_terminal()


def ends_within(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def exit_status(process: "subprocess.Popen[bytes]") -> int:
    return supervisor.shell_status(process.returncode)


def _start_supervisor(descriptor: int) -> "subprocess.Popen[bytes]":
    """It loads nothing else of Satchel, and nothing from the current folder."""
    path = filter(None, (str(Path(SATCHEL[1]).parent), os.environ.get("PYTHONPATH")))
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, supervisor.RELAYED)
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", supervisor.__name__, str(descriptor)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=[descriptor],
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


@contextmanager
def _relaying_signals(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    def relay(number: int, frame: object) -> None:
        # The terminal has sent Ctrl-C to the command already, and many agents quit at a second.
        if not (number == signal.SIGINT and terminal.is_in_foreground()):
            process.send_signal(number)

    before = {number: signal.signal(number, relay) for number in supervisor.handled_signals()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _passing_output(
    process: "subprocess.Popen[bytes]", scrubbers: tuple[Scrubber, Scrubber]
) -> Iterator[None]:
    ends = zip((process.stdout, process.stderr), (sys.stdout, sys.stderr), scrubbers, strict=True)
    pumps = [
        Thread(
            target=pump,
            args=(source, sink.buffer, scrubber, lambda: process.returncode is not None),
        )
        for source, sink, scrubber in ends
    ]
    for thread in pumps:
        thread.start()
    try:
        yield
    finally:
        for thread in pumps:
            thread.join()
