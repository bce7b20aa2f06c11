"""How the time of a call grows with what is in the store, at a usual size and at ten times it.

It runs a real server. SATCHEL_DATABASE_URL may name an empty database.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import httpx
import typer

from api.cli.output import table
from benchmarks.load import serving
from benchmarks.timing import LAUNCHER

Command = tuple[str, str, dict[str, Any]]

REPEATS = 21


@dataclass
class Workspace:
    http: httpx.Client
    path: str

    def seconds_for(self, method: str, path: str, **body: object) -> float:
        started = time.perf_counter()
        self.http.request(method, self.path + path, json=body or None).raise_for_status()
        return time.perf_counter() - started

    def batch(self, commands: Iterable[Command]) -> float:
        listed = [dict(zip(("method", "path", "body"), one, strict=True)) for one in commands]
        return self.seconds_for("POST", "/batch", commands=listed)

    def start_run(self) -> None:
        self.seconds_for("PUT", "/cards/card", title="Rotate the refresh token")
        self.seconds_for("POST", "/runs", card="card", id="run")

    def put_cards(self, count: int) -> None:
        self.batch(("PUT", f"/cards/{number}", {"title": "Rotate"}) for number in range(count))
        self.seconds_for("GET", "/cards")

    def repeated(self, path: str) -> float:
        return median(self.seconds_for("POST", path) for _ in range(REPEATS))


def usage_batch(workspace: Workspace, count: int) -> float:
    """A batch of usage commands on one run"""
    workspace.start_run()
    return workspace.batch([("POST", "/runs/run/usage", {"input_tokens": 1})] * count)


def deletion_batch(workspace: Workspace, count: int) -> float:
    """A batch of card deletions"""
    workspace.put_cards(count)
    return workspace.batch(("DELETE", f"/cards/{number}", {}) for number in range(count))


def checkpoint(workspace: Workspace, count: int) -> float:
    """A checkpoint, by the events in its run"""
    workspace.start_run()
    for _ in range(count // 100):
        workspace.batch([("POST", "/runs/run/usage", {"input_tokens": 1})] * 100)
    return workspace.repeated("/runs/run/checkpoints")


def brief(workspace: Workspace, count: int) -> float:
    """A brief, by the approved notes in scope"""
    notes = {f"n{number}": f"Service {number} keeps its own tokens." for number in range(count)}
    workspace.batch(("POST", "/memories", {"id": id, "text": text}) for id, text in notes.items())
    workspace.batch(("POST", f"/memories/{id}/approve", {}) for id in notes)
    workspace.start_run()
    return workspace.repeated("/runs/run/briefs")


def unused_station(workspace: Workspace, count: int) -> float:
    """Deleting a station, by the cards that might name it"""
    workspace.put_cards(count)
    workspace.seconds_for("PUT", "/stations/spare")
    return workspace.seconds_for("DELETE", "/stations/spare")


USUAL_SIZES: dict[Callable[[Workspace, int], float], int] = {
    usage_batch: 1000,
    deletion_batch: 1000,
    checkpoint: 500,
    brief: 600,
    unused_station: 1000,
}


def measured(http: httpx.Client, case: Callable[[Workspace, int], float], count: int) -> float:
    workspace = Workspace(http, f"/v1/workspaces/{case.__name__}-{count}")
    workspace.seconds_for("PUT", "")
    return 1000 * case(workspace, count)


def main(
    launcher: Annotated[Path, typer.Option(help="The satchel.py to measure.")] = LAUNCHER,
) -> None:
    rows = []
    with TemporaryDirectory() as home:
        environment = os.environ | {"SATCHEL_HOME": home}
        create = [sys.executable, str(launcher), "token", "create", "--role", "admin"]
        token = subprocess.check_output(create, env=environment, text=True).strip()
        headers = {"Authorization": f"Bearer {token}"}
        with (
            serving(str(launcher), "serve", environment=environment) as port,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=600) as http,
        ):
            for case, size in USUAL_SIZES.items():
                usual, large = (measured(http, case, count) for count in (size, 10 * size))
                cells = f"{size:,}", f"{usual:,.1f}", f"{large:,.1f}", f"{large / usual:.1f}"
                rows.append((case.__doc__ or "", *cells))
    print(table(("CASE", "USUAL SIZE", "MS", "MS AT TEN TIMES", "RATIO"), rows))


if __name__ == "__main__":
    typer.run(main)
