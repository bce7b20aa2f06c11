import fcntl
import os
import pty
import select
import shlex
import signal
import subprocess
import sys
import termios
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import psutil
import pytest

from tests.calls import eventually
from tests.support import ROOT

WORKER = shlex.join([sys.executable, str(Path(__file__).with_name("worker.py"))])
HABITS = {
    "plain": "",
    "stubborn": "stubborn",
    "own-session": "session",
    "daemon": "daemon stubborn",
}
if sys.platform == "linux":  # elsewhere, such a process may be gone from sight before it is seen
    HABITS["unmarked-daemon"] = "daemon bare"
EXEC = "exec", "--card", "card", "--lease", 3, "--"


class Workers:
    """Processes with every habit that could take one out of the runner's reach."""

    def __init__(self, folder):
        self.folder = folder

    def script(self, then, names=HABITS):
        self.names = list(names)
        return "".join(f"{WORKER} {name} {HABITS[name]} | cat & " for name in names) + then

    def started(self):
        eventually(lambda: all((self.folder / f"{name}.pid").exists() for name in self.names))
        assert self.alive() == sorted(self.names)

    def alive(self):
        return sorted(path.stem for path in self.folder.glob("*.lock") if is_locked(path))


def is_locked(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@contextmanager
def started(satchel, *arguments, **options):
    """A test that fails must not wait for a runner that would go on."""
    with satchel.start(*arguments, **options) as runner:
        try:
            yield runner
        finally:
            runner.kill()


@pytest.fixture
def workers(api, tmp_path):
    api.put("/cards/card", title="Rotate the refresh token")
    yield (workers := Workers(tmp_path))
    for name in workers.alive():
        os.kill(int((tmp_path / f"{name}.pid").read_text()), signal.SIGKILL)


def test_a_superseded_run_stops_every_process_of_its_command(api, satchel, workers):
    script = workers.script("cat | tee log")
    with started(satchel, *EXEC, "sh", "-c", script, cwd=workers.folder) as runner:
        workers.started()
        api.patch("/cards/card", title="Never mind")

        assert (runner.wait(), workers.alive()) == (1, [])
        assert "was superseded" in runner.stderr.read()


def test_what_a_command_leaves_running_is_stopped_before_its_run_ends(api, satchel, workers):
    with started(satchel, *EXEC, "sh", "-c", workers.script("cat"), cwd=workers.folder) as runner:
        workers.started()
        runner.stdin.close()

        eventually(lambda: api.get("/runs")["items"][0]["status"] == "completed")
        assert (workers.alive(), runner.wait()) == ([], 0)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_no_process_outlives_a_runner_that_is_killed(satchel, workers, kill):
    command = *EXEC, "sh", "-c", workers.script("wait")
    with started(satchel, *command, cwd=workers.folder, process_group=0) as runner:
        workers.started()
        kill(runner.pid, signal.SIGKILL)

    eventually(lambda: not workers.alive(), seconds=30)


def test_a_runner_that_is_told_to_end_stops_every_process(satchel, workers):
    script = workers.script("wait", ["plain", "own-session"])
    with started(satchel, *EXEC, "sh", "-c", script, cwd=workers.folder) as runner:
        workers.started()
        runner.terminate()

        assert (runner.wait(), workers.alive()) == (128 + signal.SIGTERM, [])


def test_with_no_supervisor_to_adopt_them_processes_are_known_by_their_mark(satchel, workers):
    script = workers.script("echo $PPID; wait", ["plain", "own-session", "daemon"])
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
        started(satchel, *EXEC, "sh", "-c", script, cwd=workers.folder) as runner,
    ):
        workers.started()
        supervisor = psutil.Process(int(runner.stdout.readline()))
        assert supervisor.ppid() == runner.pid
        supervisor.kill()

        assert (runner.wait(), workers.alive()) == (128 + signal.SIGKILL, [])
        assert bystander.poll() is None


def test_a_cancelled_run_stops_every_process_of_its_command(api, satchel, workers, clock):
    script = workers.script("wait", ["plain", "own-session"])
    with started(satchel, *EXEC, "sh", "-c", script, cwd=workers.folder) as runner:
        workers.started()
        clock.time = datetime.now(UTC)  # the runner's, by which its lease holds
        api.post(f"/runs/{api.get('/runs')['items'][0]['id']}/cancel")

        assert (runner.wait(), workers.alive()) == (1, [])


def test_a_command_that_is_stopped_may_tidy_up_first(api, satchel, workers):
    script = "trap 'sleep 0.3 && echo tidied; exit' TERM; echo ready; cat"
    with started(satchel, *EXEC, "sh", "-c", script) as runner:
        assert runner.stdout.readline() == "ready\n"
        api.patch("/cards/card", title="Never mind")

        assert (runner.wait(), runner.stdout.read()) == (1, "tidied\n")


def test_a_hangup_that_the_runner_was_told_to_ignore_stops_nothing(satchel, workers):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    script = "kill -HUP $PPID $$; echo ready; cat"
    with started(satchel, *EXEC, "sh", "-c", script, preexec_fn=nohup) as runner:
        assert runner.stdout.readline() == "ready\n"
        runner.send_signal(signal.SIGHUP)

        assert (runner.communicate("still here")[0], runner.returncode) == ("still here", 0)


def heed_interrupts():
    """A test run that was started in the background ignores them."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_an_interrupt_from_a_program_reaches_the_whole_pipeline(satchel, workers):
    command = *EXEC, "sh", "-c", f"{WORKER} plain | cat"
    options = {"start_new_session": True, "preexec_fn": heed_interrupts}
    with started(satchel, *command, cwd=workers.folder, **options) as runner:
        eventually((workers.folder / "plain.pid").exists)
        runner.send_signal(signal.SIGINT)

        assert (runner.wait(30), workers.alive()) == (128 + signal.SIGINT, [])


class Terminal:
    """The runner in the foreground of a terminal of its own."""

    def __init__(self, satchel, *command):
        def take_the_terminal():
            heed_interrupts()
            os.login_tty(self.device)

        self.keyboard, self.device = pty.openpty()
        self.shown = ""
        self.runner = subprocess.Popen(
            [sys.executable, ROOT / "satchel.py", *map(str, EXEC), *command],
            env=satchel.environment(),
            preexec_fn=take_the_terminal,
        )

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def expect(self, text):
        while text not in self.shown:
            assert select.select([self.keyboard], [], [], 60)[0], self.shown
            self.shown += os.read(self.keyboard, 1024).decode()

    def echoes(self):
        return bool(termios.tcgetattr(self.keyboard)[3] & termios.ECHO)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.runner.kill()
        self.runner.wait()
        os.close(self.keyboard)
        os.close(self.device)


COUNTS_INTERRUPTS = """
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
print("name?", flush=True)
print("hello", open("/dev/tty").readline().strip(), flush=True)
signal.sigwait([signal.SIGINT])
print("interrupted", file=open("/dev/tty", "w"), flush=True)
input()
print("again" if signal.sigpending() else "once", "in all", flush=True)
"""


def test_a_command_reads_its_terminal_and_gets_each_ctrl_c_once(api, satchel, workers):
    def renewals():
        return sum(event["type"] == "run.attempt_renewed.v1" for event in api.events())

    with Terminal(satchel, sys.executable, "-c", COUNTS_INTERRUPTS) as terminal:
        terminal.expect("name?")
        terminal.type("world\n")
        terminal.expect("hello world")
        terminal.runner.send_signal(signal.SIGSTOP)  # or a second signal may merge with the first
        terminal.type("\x03")
        terminal.expect("interrupted")
        before = renewals()
        terminal.runner.send_signal(signal.SIGCONT)
        eventually(lambda: renewals() > before + 1)
        terminal.type("\n")
        terminal.expect("in all")

        assert ("once in all" in terminal.shown, terminal.runner.wait()) == (True, 0)


def test_ctrl_c_ends_a_command_and_its_daemons_and_leaves_the_terminal_usable(satchel, workers):
    script = workers.script("stty -echo; echo ready; cat", ["own-session"])
    with Terminal(satchel, "sh", "-c", f"cd {shlex.quote(str(workers.folder))}; {script}") as tty:
        tty.expect("ready")
        workers.started()
        assert not tty.echoes()
        tty.type("\x03")

        assert (tty.runner.wait(), workers.alive(), tty.echoes()) == (130, [], True)
