"""An agent's process, with its output scrubbed."""

import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from threading import Thread

from api.runner.scrubber import Scrubber, pump
from domain.errors import Refusal

GRACE_SECONDS = 10
_FORWARDED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def running(
    command: Sequence[str], environment: Mapping[str, str], scrubbers: tuple[Scrubber, Scrubber]
) -> Iterator["subprocess.Popen[bytes]"]:
    """The process gets the runner's signals, and does not outlive the block."""
    try:
        process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
    except OSError as error:
        raise Refusal(f"Cannot run {command[0]!r}: {error.strerror}.") from error
    ends = zip((process.stdout, process.stderr), (sys.stdout, sys.stderr), scrubbers, strict=True)
    pumps = [
        Thread(
            target=pump,
            args=(source, sink.buffer, scrubber, lambda: process.returncode is not None),
        )
        for source, sink, scrubber in ends
    ]
    before = [
        signal.signal(one, lambda number, _: process.send_signal(number)) for one in _FORWARDED
    ]
    for thread in pumps:
        thread.start()
    try:
        yield process
    finally:
        process.terminate()
        if not ends_within(process, GRACE_SECONDS):
            process.kill()
            process.wait()
        for one, handler in zip(_FORWARDED, before, strict=True):
            signal.signal(one, handler)
        for thread in pumps:
            thread.join()


def ends_within(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def exit_status(process: "subprocess.Popen[bytes]") -> int:
    """As a shell gives it, 128 plus the signal for a process that was killed."""
    return 128 - process.returncode if process.returncode < 0 else process.returncode
