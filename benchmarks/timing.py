"""Timing commands, and the requests of a running server."""

import fcntl
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import NamedTuple

import httpx
import psutil

from application.packs.tasks import split_task
from benchmarks.load import serving

LAUNCHER = Path(__file__).parent.parent / "satchel.py"
_SAMPLE_SECONDS = 0.25


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """Resident, in the process and its children together."""
    output: str


def timed(*command: str | Path, given: str = "", **settings: str) -> Run:
    with TemporaryFile("w+") as stdin, TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        stdin.write(given)
        stdin.seek(0)
        started, ended = time.perf_counter(), Event()
        process = subprocess.Popen(
            command, env=_environment(settings), stdin=stdin, stdout=output, stderr=errors
        )
        with ThreadPoolExecutor(1) as aside:
            peak = aside.submit(_peak_bytes, process.pid, ended)
            try:
                process.wait()
            finally:
                ended.set()
            seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command[1]} failed:\n{errors.read()}")
        return Run(seconds, peak.result(), output.read())


def _peak_bytes(pid: int, ended: Event) -> int:
    peak = 0
    while not ended.wait(_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            family = [process := psutil.Process(pid), *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
    return peak


def _environment(settings: Mapping[str, str]) -> dict[str, str]:
    """Both tools run from cached bytecode, as they do once installed."""
    unwanted = ("SATCHEL", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if not name.startswith(unwanted)} | {
        **settings
    }


@dataclass(frozen=True)
class Satchel:
    """The command, on one store and one checkout."""

    home: Path
    checkout: Path
    launcher: Path = LAUNCHER

    def index(self, *options: str) -> Run:
        return self._run("index", self.checkout, *options)

    def pack(self, task: str, **settings: str) -> Run:
        return self._run("pack", "--repo", self.checkout, "--", task, **settings)

    def idle_hook(self) -> Run:
        """The lightest command: a hook with nothing to say. It starts the resident process."""
        return self.hook(prompt="/help", cwd="/")

    def hook(self, **event: object) -> Run:
        given = json.dumps({"cwd": str(self.checkout), **event})
        return self._run("hook", "claude-code", given=given)

    def is_indexing(self) -> bool:
        """Whether an index that a hook started is still going on."""
        for path in self.home.glob("cache/indexing/*"):
            with path.open() as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    return True
        return False

    def cached(self) -> dict[tuple[Path, int], int]:
        """The size of each cache file. One that is written again has another inode."""
        files = ((path, path.stat()) for path in self.home.glob("cache/arrays/*"))
        return {(path, status.st_ino): status.st_size for path, status in files}

    def store_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.home.glob("satchel.db*"))

    def served(self, tasks: Sequence[str]) -> list[float]:
        """The seconds that each task's selection takes over HTTP. The first only warms it."""
        with self.server() as client:
            return [self.select(client, n, task) for n, task in enumerate(tasks)][1:]

    def select(self, client: httpx.Client, number: int, task: str) -> float:
        title, description = split_task(task)
        card = {"title": title, "description": description, "workflow": self.checkout.name}
        client.put(f"cards/card-{number}", json=card).raise_for_status()
        run = client.post("runs", json={"card": f"card-{number}"}).raise_for_status().json()
        started = time.perf_counter()
        answer = client.post(f"runs/{run['id']}/selections", json={}).raise_for_status()
        seconds = time.perf_counter() - started
        if not answer.json()["items"]:
            sys.exit(f"The server gave an empty pack for {title!r}.")
        return seconds

    @contextmanager
    def server(self) -> Iterator[httpx.Client]:
        token = self._run("token", "create", "--org", "default", "--role", "admin").output.strip()
        environment = _environment({"SATCHEL_HOME": str(self.home)})
        with (
            serving(str(self.launcher), "serve", environment=environment) as port,
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}/v1/workspaces/default/",
                headers={"Authorization": f"Bearer {token}"},
                timeout=600,
            ) as client,
        ):
            yield client

    def _run(self, *arguments: str | Path, given: str = "", **settings: str) -> Run:
        settings["SATCHEL_HOME"] = str(self.home)
        return timed(sys.executable, self.launcher, *arguments, given=given, **settings)
