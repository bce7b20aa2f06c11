"""A process that an agent leaves at work. It holds a lock on a file for as long as it lives.

worker.py NAME [stubborn] [session] [daemon] [bare]
"""

import fcntl
import os
import signal
import sys
import time
from pathlib import Path

name, *habits = sys.argv[1:]
if "bare" in habits:
    habits.remove("bare")
    os.execve(sys.executable, [sys.executable, __file__, name, *habits], {})
if "stubborn" in habits:
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
if "session" in habits or "daemon" in habits:
    os.setsid()
if "daemon" in habits and os.fork():
    os._exit(0)
with open(f"{name}.lock", "w") as lock:
    fcntl.flock(lock, fcntl.LOCK_EX)
    Path(f"{name}.pid").write_text(str(os.getpid()))
    time.sleep(300)
