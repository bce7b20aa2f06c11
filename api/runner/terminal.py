"""The terminal that the runner shares with its command."""

import os
import termios
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


def is_in_foreground() -> bool:
    """Whether Ctrl-C reaches this process group, and so the command, directly."""
    with suppress(OSError), _opened() as terminal:
        return os.tcgetpgrp(terminal) == os.getpgrp()
    return False


def saved_modes() -> Callable[[], None]:
    """A function that puts the terminal's modes back as they are now."""
    modes = None
    with suppress(OSError, termios.error), _opened() as terminal:
        modes = termios.tcgetattr(terminal) if is_in_foreground() else None

    def restore() -> None:
        if modes and is_in_foreground():
            with suppress(OSError, termios.error), _opened() as terminal:
                termios.tcsetattr(terminal, termios.TCSANOW, modes)

    return restore


@contextmanager
def _opened() -> Iterator[int]:
    with open(os.ctermid(), "rb", buffering=0) as terminal:
        yield terminal.fileno()
