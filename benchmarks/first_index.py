"""How long a first index takes, beside another checkout of Satchel. The two take turns."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer

from api.cli.output import table
from benchmarks.timing import LAUNCHER, Satchel


def first_index(launcher: Path, repository: Path) -> tuple[float, float]:
    """The seconds that it took, and those that all its processes spent on a processor."""
    before = _children_seconds()
    with TemporaryDirectory() as home:
        run = Satchel(Path(home), repository, launcher).index()
    return run.seconds, _children_seconds() - before


def _children_seconds() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def main(
    repositories: list[Path],
    against: Annotated[Path, typer.Option(help="The other checkout of Satchel.")],
    repeats: int = 5,
) -> None:
    launchers, rows = (LAUNCHER, against / LAUNCHER.name), []
    for repository in repositories:
        turns = [[first_index(one, repository) for one in launchers] for _ in range(repeats)]
        cells = [repository.name]
        for measure in range(2):
            ours, theirs = (median(turn[side][measure] for turn in turns) for side in range(2))
            cells.append(f"{ours:.2f} / {theirs:.2f} = {ours / theirs:.2f}")
        rows.append(cells)
    print(table(("REPOSITORY", "SECONDS", "PROCESSOR SECONDS"), rows))


if __name__ == "__main__":
    typer.run(main)
