"""How long indexing and packing take, beside roust and aider's map on the same checkout."""

import compileall
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.cases import clone_of, read_cases
from benchmarks.peers.budget import BUDGET_BYTES
from benchmarks.peers.roust import BYTES_PER_TOKEN
from benchmarks.timing import LAUNCHER, Satchel, timed
from domain.text.paths import Purpose, purpose_of
from infrastructure.repository.working_tree import SETTLED_SECONDS

AIDER_MAP = Path(__file__).parent / "peers" / "aider_map.py"
TASKS = 15
SLOW_TASKS = 3
"""How many of them are used where a turn takes many seconds."""


def main(
    cases: Annotated[Path, typer.Argument(help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    repo: Annotated[str, typer.Option(help="The repository to time. Its cases are the tasks.")],
    roust: Annotated[Path, typer.Option(help="The roust program.")],
    aider: Annotated[Path, typer.Option(help="The Python in which aider is installed.")],
    rev: Annotated[str, typer.Option(help="The revision to check out.")] = "HEAD",
    copies: Annotated[int, typer.Option(help="Also time a repository this many times over.")] = 10,
) -> None:
    chosen = [case for case in read_cases(cases) if case.repo == repo]
    if len(chosen) < TASKS:
        raise typer.BadParameter(f"{cases} has fewer than {TASKS} cases of {repo}.")
    compileall.compile_dir(LAUNCHER.parent, rx=re.compile(r"/\."), quiet=2)
    with TemporaryDirectory() as folder:
        checkout = Path(folder, "single")
        _git(Path(folder), "clone", "--shared", "-n", clone_of(clones, chosen[0]).folder, checkout)
        _git(checkout, "checkout", "-B", "main", rev)
        (checkout / ".git/info/exclude").write_text(".aider*\n.roust\n")
        satchel = Satchel(Path(folder, "store"), checkout)
        race = Race(satchel, roust, aider, [case.text for case in chosen])
        for lines in (race.first_index(), race.packs(), race.new_checkouts(), race.served(copies)):
            for line in lines:
                print(line, flush=True)


@dataclass
class Race:
    """The tools take turns, so that a busy spell slows all of them. Each time is a median."""

    satchel: Satchel
    roust: Path
    aider: Path
    every_task: Sequence[str]

    def first_index(self) -> Iterator[str]:
        checkout, turns = self.satchel.checkout, []
        timed(self.aider, "-P", AIDER_MAP, checkout)
        time.sleep(SETTLED_SECONDS)  # files written just now would be read again at every pack
        for task in self._tasks(SLOW_TASKS):
            for folder in (self.satchel.home, *checkout.glob(".aider*"), checkout / ".roust"):
                shutil.rmtree(folder, ignore_errors=True)
            first = self.satchel.index()
            turns.append((first.seconds, self._roust(task), self._aider(task), first.peak_bytes))
        *seconds, peak_bytes = _medians(turns)
        yield _line("First index", *seconds)
        yield f"  peak memory {peak_bytes / 1e6:.0f} MB"

    def packs(self) -> Iterator[str]:
        """Each row has tasks of its own, so every pack is computed and recorded."""
        satchel = self.satchel
        alone = [(satchel.pack(one).seconds, self._roust(one)) for one in self._tasks(TASKS)]
        aider = median(map(self._aider, self._tasks(SLOW_TASKS)))
        yield _line("Pack with no resident process", *_medians(alone), aider)

        satchel.idle_hook()
        satchel.pack(self.every_task[-1])
        turns = [(satchel.pack(one).seconds, self._roust(one)) for one in self._tasks(TASKS, 1)]
        yield _line("Pack, resident process up", *_medians(turns), aider)

        edits = []
        for task, file in zip(self._tasks(TASKS, 2), _to_edit(satchel.checkout), strict=False):
            cached, stored = satchel.cached(), satchel.store_bytes()
            file.write_bytes(b"\n" + file.read_bytes())
            seconds = satchel.pack(task).seconds, self._roust(task)
            written = sum(size for key, size in satchel.cached().items() if key not in cached)
            time.sleep(SETTLED_SECONDS)
            edits.append((*seconds, written, satchel.store_bytes() - stored))
        *seconds, written, growth = _medians(edits)
        yield _line("The same after one edit", *seconds)
        most = max(one[2] for one in edits)
        yield f"  cache written {written / 1000:.0f} KB, at most {most / 1000:.0f} KB"
        yield f"  the store grew {growth / 1000:.0f} KB"

        idle = sys.executable, "-c", "pass"
        light, python = _medians(
            (satchel.idle_hook().seconds, timed(*idle).seconds) for _ in range(50)
        )
        yield f"Lightest command: {light:.3f} s, {light / python:.1f} times Python's {python:.3f} s"

    def new_checkouts(self) -> Iterator[str]:
        """With no resident process. Their files are as fresh as they would be."""
        known, home = self.satchel.checkout, self.satchel.home
        for kind, command in (
            ("worktree", ("worktree", "add", "--detach")),
            ("clone", ("clone", ".")),
        ):
            turns = []
            for number, task in enumerate(self._tasks(SLOW_TASKS)):
                _git(known, *command, new := known.with_name(f"{kind}{number}") / known.name)
                ours = Satchel(home, new).pack(task, SATCHEL_RESIDENT="off")
                turns.append((ours.seconds, self._roust(task, new)))
            yield _line(f"First pack in a new {kind}", *_medians(turns))

    def served(self, copies: int) -> Iterator[str]:
        satchel, tasks = self.satchel, self.every_task
        seconds = satchel.served(tasks)
        p99 = quantiles(seconds, n=100, method="inclusive")[-1]
        yield f"Warm server: {median(seconds):.3f} s, p99 {p99:.3f} s of {len(seconds)} tasks"
        if copies > 1:
            large = _multiplied(satchel.checkout, copies)
            larger = Satchel(large.with_name("large-store"), large)
            first = larger.index()
            yield f"{copies} times the repository"
            yield f"  first index {first.seconds:.0f} s, {first.peak_bytes / 1e6:.0f} MB"
            with satchel.server() as small, larger.server() as big:
                turns = [
                    (satchel.select(small, number, task), larger.select(big, number, task))
                    for number, task in enumerate(tasks, len(tasks))
                ]
            one, many = _medians(turns[1:])
            yield f"  warm server {many:.3f} s, {many / one:.1f} times {one:.3f} s"

    def _tasks(self, count: int, start: int = 0) -> Sequence[str]:
        return self.every_task[start :: len(self.every_task) // count][:count]

    def _roust(self, task: str, checkout: Path | None = None) -> float:
        budget = f"--budget={BUDGET_BYTES // BYTES_PER_TOKEN}"
        return timed(self.roust, budget, "--", task, checkout or self.satchel.checkout).seconds

    def _aider(self, task: str) -> float:
        return timed(self.aider, "-P", AIDER_MAP, self.satchel.checkout, task).seconds


def _medians(turns: Iterable[Sequence[float]]) -> list[float]:
    return list(map(median, zip(*turns, strict=True)))


def _line(measure: str, ours: float, *peers: float) -> str:
    theirs = zip(("roust", "aider"), peers, strict=False)
    ratios = (f"{name} {seconds:.2f} s ({seconds / ours:.2f} times)" for name, seconds in theirs)
    return f"{measure}: Satchel {ours:.3f} s, {', '.join(ratios)}"


def _to_edit(checkout: Path) -> list[Path]:
    """Source files of the size that fixes tend to touch: at the 95th percentile."""
    files = [checkout / path for path in _tracked(checkout) if purpose_of(path) == Purpose.SOURCE]
    return sorted(files, key=lambda file: file.stat().st_size)[len(files) * 95 // 100 :]


def _multiplied(checkout: Path, copies: int) -> Path:
    """The same history, and copies beside the files. No two share a blob, which would be cheap."""
    large = checkout.with_name("large")
    _git(checkout.parent, "clone", "--shared", checkout, large)
    for path in _tracked(checkout):
        for copy in range(1, copies):
            target = large / f"copy{copy}" / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes((checkout / path).read_bytes() + b"\n" * copy)
    time.sleep(SETTLED_SECONDS)
    return large


def _tracked(checkout: Path) -> list[str]:
    paths = _git(checkout, "ls-files", "-z").split("\0")
    return [path for path in paths if (checkout / path).is_file()]


def _git(folder: Path, command: str, *arguments: str | Path) -> str:
    return subprocess.run(
        ["git", command, *arguments], cwd=folder, check=True, capture_output=True, text=True
    ).stdout


if __name__ == "__main__":
    typer.run(main)
