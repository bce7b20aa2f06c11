import json
import os
import shutil
import time
from contextlib import suppress

import psutil

from tests.support import Command

SPY = """#!/bin/sh
echo "$PPID" >> "$CALLERS"
case "$*" in *--cached*) [ -z "$GATE" ] || { touch "$GATE.reached"; read _ < "$GATE"; } ;; esac
exec {git} "$@"
"""


def eventually(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Resident(Command):
    """The command with the resident process allowed, and a `git` that notes who runs it."""

    def __init__(self, folder, database_url=None):
        super().__init__(folder / "home", database_url)
        self._callers = folder / "callers"
        (spy := folder / "bin" / "git").parent.mkdir()
        spy.write_text(SPY.replace("{git}", shutil.which("git")))
        spy.chmod(0o700)
        path = f"{spy.parent}{os.pathsep}{os.environ['PATH']}"
        self.settings |= {"SATCHEL_RESIDENT": "", "PATH": path, "CALLERS": str(self._callers)}

    def processes(self):
        everything = psutil.process_iter(["cmdline"])
        mine = f"{self.home}/resident/"
        return [one for one in everything if mine in " ".join(one.info["cmdline"] or ())]

    def hook(self, prompt="/help", repo=None, **options):
        event = json.dumps({"prompt": prompt, "cwd": str(repo.path if repo else "/")})
        return self("hook", "claude-code", stdin=event, **options)

    def up(self, **options):
        """Start it as an editor does, and wait until it takes calls."""
        assert self.hook(**options).returncode == 0
        [process] = self.processes()
        self.await_ready(process)
        return process

    def await_ready(self, process):
        def is_served():
            self("pack", "x", "--rev", "missing", "--repo", self._bare())
            return self.workers() == {process.pid}

        eventually(is_served)

    def workers(self):
        """The processes that have run git since this was last asked."""
        found = set(map(int, self._callers.read_text().split()))
        self._callers.write_text("")
        return found

    def gate(self, name="gate"):
        """A command with this in its environment waits where it lists the files."""
        os.mkfifo(gate := self.home.parent / name)
        return gate

    def _bare(self):
        (folder := self.home.parent / "bare").joinpath("objects").mkdir(parents=True, exist_ok=True)
        (folder / "HEAD").touch()
        return folder
