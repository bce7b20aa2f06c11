"""A hook's time limit, and its last failure. The launcher imports this, so it imports little."""

import _thread
import os
import time

from api.home import home_folder

CALL = "SATCHEL_HOOK_CALL"
"""The hook's process, and when its time ends. The resident process gets it with the command."""
SETTING = "SATCHEL_MAX_HOOK_SECONDS"
DEFAULT_SECONDS = 5


def begin(editor: str) -> None:
    """End this process with success when its time is up, whatever it is waiting for."""
    given = os.environ.get(SETTING, "").strip()
    seconds = int(given) if given.isdecimal() and int(given) else DEFAULT_SECONDS
    os.environ[CALL] = f"{os.getpid()} {time.monotonic() + seconds}"

    def give_up() -> None:
        time.sleep(seconds)
        try:
            note_failure(editor, problem := f"The hook gave up after {seconds} s ({SETTING}).")
            os.write(2, f"satchel: {problem}\n".encode())
        finally:
            os._exit(0)

    _thread.start_new_thread(give_up, ())


def current() -> tuple[int, float]:
    process, ends = os.environ[CALL].split()
    return int(process), float(ends)


def folder() -> str:
    """Where hooks keep what they must know of each other."""
    return f"{home_folder()}/cache/hooks"


def failure_file(editor: str) -> str:
    return f"{folder()}/failure-{os.path.basename(editor)}"


def note_failure(editor: str, problem: str) -> None:
    """An editor hides what a hook says on stderr, so `init --check` shows it."""
    try:
        os.makedirs(home_folder(), 0o700, exist_ok=True)
        os.makedirs(folder(), 0o700, exist_ok=True)
        with open(failure_file(editor), "w", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S', time.gmtime())} UTC: {problem}")
    except OSError:
        pass
