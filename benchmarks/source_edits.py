"""A server's resident memory and open descriptors while its sources are edited.

    python -m benchmarks.source_edits [--sources 5000] [--edits 900] [--launcher OTHER/satchel.py]

Each edit changes another source, and is followed by a search that must find the new text. The
figures are read after 9 edits, then 90, and so on. `--launcher` measures another checkout.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase
from typing import Annotated

import httpx
import psutil
import typer

from benchmarks.load import serving
from benchmarks.timing import LAUNCHER

WORDS = 20_000
WORDS_PER_SOURCE = 150


@contextmanager
def server(launcher: Path, home: Path) -> Iterator[tuple[psutil.Process, httpx.Client]]:
    environment = {name: value for name, value in os.environ.items() if "SATCHEL" not in name}
    environment["SATCHEL_HOME"] = str(home)
    create = sys.executable, launcher, "token", "create", "--org", "default", "--role", "admin"
    token = subprocess.check_output(create, env=environment, text=True).strip()
    with (
        serving(str(launcher), "serve", environment=environment) as port,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}/v1/workspaces/default/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=120,
        ) as client,
    ):
        client.put(str(client.base_url).rstrip("/"), json={}).raise_for_status()
        [process] = psutil.Process().children()
        yield process, client


def measure(process: psutil.Process, client: httpx.Client, sources: int, edits: int) -> None:
    chance = random.Random(1)
    words = ["".join(chance.choices(ascii_lowercase, k=7)) for _ in range(WORDS)]

    def save(number: int, opening: str = "") -> None:
        text = " ".join([opening, *chance.choices(words, k=WORDS_PER_SOURCE)])
        source = {"title": f"Page {number}", "text": text}
        client.put(f"sources/page-{number}", json=source).raise_for_status()

    def search(query: str) -> list[str]:
        answer = client.post("search", json={"query": query}).raise_for_status()
        return [result["source"] for result in answer.json()["results"]]

    def report(done: int, seconds: list[float]) -> None:
        megabytes, median = process.memory_info().rss / 1e6, 1000 * statistics.median(seconds)
        print(f"{done:6}{megabytes:13.0f}{process.num_fds():13}{median:22.0f}", flush=True)

    for number in range(sources):
        save(number)
    print(f"{sources:,} sources\n edits  resident MB  descriptors  edit and search, ms")
    started = time.perf_counter()
    search(words[0])
    report(0, [time.perf_counter() - started])
    seconds: list[float] = []
    for edit in range(1, edits + 1):
        number, word = chance.randrange(sources), "".join(chance.choices(ascii_lowercase, k=12))
        started = time.perf_counter()
        try:
            save(number, word)
            found = search(word)
        except httpx.HTTPError as error:
            sys.exit(f"Edit {edit} failed: {error!r}")
        seconds.append(time.perf_counter() - started)
        if found != [f"page-{number}"]:
            sys.exit(f"After edit {edit}, the search found {found}.")
        if edit == edits or str(edit).rstrip("0") == "9":
            report(edit, seconds)
            seconds = []


def main(
    sources: Annotated[int, typer.Option(min=1)] = 5000,
    edits: Annotated[int, typer.Option(min=1)] = 900,
    launcher: Annotated[Path, typer.Option(help="The satchel.py to serve with.")] = LAUNCHER,
) -> None:
    with tempfile.TemporaryDirectory() as home, server(launcher, Path(home)) as (process, client):
        measure(process, client, sources, edits)


if __name__ == "__main__":
    typer.run(main)
