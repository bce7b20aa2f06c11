"""A warm pack from this checkout's server and from another checkout's, which take turns."""

from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.cases import read_cases
from benchmarks.timing import LAUNCHER, Satchel


def main(
    cases: Annotated[Path, typer.Argument(exists=True, help="One case a line, as JSON.")],
    checkout: Annotated[Path, typer.Argument(exists=True, help="The folder to map.")],
    repo: Annotated[str, typer.Option(help="The repository whose cases are the tasks.")],
    against: Annotated[Path, typer.Option(exists=True, help="Another checkout of Satchel.")],
) -> None:
    tasks = [case.text for case in read_cases(cases) if case.repo == repo]
    with ExitStack() as stack:
        servers = []
        for launcher in (LAUNCHER, against / LAUNCHER.name):
            satchel = Satchel(Path(stack.enter_context(TemporaryDirectory())), checkout, launcher)
            satchel.pack(tasks[0])
            servers.append((satchel, stack.enter_context(satchel.server())))
        turns = [
            [satchel.select(client, number, task) for satchel, client in servers]
            for number, task in enumerate(tasks)
        ]
    for average in (median, mean):
        here, there = (1000 * average(seconds) for seconds in zip(*turns[1:], strict=True))
        print(f"{average.__name__}: {here:.1f} ms against {there:.1f} ms, {here / there:.2f} times")


if __name__ == "__main__":
    typer.run(main)
