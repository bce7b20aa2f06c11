"""A timer that kills this process, even while it is stopped.

SQLite cannot take its lock back from a process that hangs or is suspended. The death of that
process frees the lock and loses nothing that was acknowledged. Only Linux has such a timer.
"""

import ctypes
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import CLOCK_MONOTONIC

_SIGEVENT_INTS = 16


class Deadman:
    """For one thread at a time."""

    def __init__(self, seconds: int) -> None:
        self._armed = (ctypes.c_long * 4)(0, 0, seconds, 0)
        self._disarmed = (ctypes.c_long * 4)()
        self._timer = ctypes.c_void_p()
        self._library = None
        if sys.platform == "linux" and hasattr(library := ctypes.PyDLL(None), "timer_create"):
            event = (ctypes.c_int * _SIGEVENT_INTS)()
            event[ctypes.sizeof(ctypes.c_void_p) // ctypes.sizeof(ctypes.c_int)] = signal.SIGKILL
            if library.timer_create(CLOCK_MONOTONIC, event, ctypes.byref(self._timer)) == 0:
                self._library = library

    @contextmanager
    def armed(self) -> Iterator[None]:
        self._set(self._armed)
        try:
            yield
        finally:
            self._set(self._disarmed)

    def _set(self, times: object) -> None:
        if self._library:
            self._library.timer_settime(self._timer, 0, times, None)

    def __del__(self) -> None:
        if self._library:
            self._library.timer_delete(self._timer)
