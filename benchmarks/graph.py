"""Warm questions about a map, asked in turn of this checkout's server and another checkout's.

It fails if the two ever answer differently.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import httpx
import typer

from benchmarks.timing import LAUNCHER, Satchel

MAP = "repositories/subject/map/"


def main(
    repo: Annotated[Path, typer.Argument(help="The folder to map.")],
    against: Annotated[Path, typer.Option(help="Another checkout of Satchel.")],
    questions: Annotated[int, typer.Option(help="How many of each kind, in each round.")] = 30,
) -> None:
    random = Random(0)
    with _served(LAUNCHER, repo) as ours, _served(against / LAUNCHER.name, repo) as theirs:
        export = ours.get(MAP + "export").raise_for_status().json()
        print(f"{len(export['nodes']):,} nodes, {len(export['edges']):,} edges")
        keys = sorted({edge[end] for edge in export["edges"] for end in ("source", "target")})
        _compare("", ours, theirs, keys, random, questions)
        edges = [{"repository": "subject", "key": key} for key in random.sample(keys, 5)]
        for client in (ours, theirs):
            client.put("nodes/added", json={"name": "Added", "edges": edges}).raise_for_status()
        _compare(", with an added node", ours, theirs, keys, random, questions)


def _compare(
    label: str,
    ours: httpx.Client,
    theirs: httpx.Client,
    keys: list[str],
    random: Random,
    questions: int,
) -> None:
    """The first question of each kind only warms the servers."""
    seconds: dict[tuple[str, httpx.Client], list[float]] = defaultdict(list)
    for _ in range(questions + 1):
        start, end = random.sample(keys, 2)
        asked = {"path": {"start": start, "end": end}, "impact": {"changed": end, "limit": 1000}}
        for question, fields in asked.items():
            answers = set()
            for client in random.sample([ours, theirs], 2):
                began = time.perf_counter()
                answers.add(client.get(MAP + question, params=fields).raise_for_status().content)
                seconds[question, client].append(time.perf_counter() - began)
            if len(answers) > 1:
                sys.exit(f"The answers to {question} {fields} differ.")
    for question in ("path", "impact"):
        here, there = (1000 * median(seconds[question, one][1:]) for one in (ours, theirs))
        print(f"{question}{label}: {here:.1f} ms against {there:.1f} ms, {there / here:.1f}x")


@contextmanager
def _served(launcher: Path, repo: Path) -> Iterator[httpx.Client]:
    with TemporaryDirectory() as home:
        satchel = Satchel(Path(home), repo, launcher)
        satchel.index("--name", "subject")
        with satchel.server() as client:
            yield client


if __name__ == "__main__":
    typer.run(main)
