"""How long indexing and packing take, beside aider's repository map on the same checkout."""

import compileall
import re
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.cases import clone_of, read_cases
from benchmarks.timing import LAUNCHER, Run, Satchel, timed
from domain.text.paths import Purpose, purpose_of
from infrastructure.repository.working_tree import SETTLED_SECONDS

AIDER_MAP = Path(__file__).parent / "peers" / "aider_map.py"
REPEATS = 3


def main(
    cases: Annotated[Path, typer.Argument(help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    repo: Annotated[str, typer.Option(help="The repository to time. Its cases are the tasks.")],
    aider: Annotated[Path, typer.Option(help="The Python in which aider is installed.")],
    rev: Annotated[str, typer.Option(help="The revision to check out.")] = "HEAD",
    copies: Annotated[int, typer.Option(help="Also time a repository this many times over.")] = 10,
) -> None:
    chosen = [case for case in read_cases(cases) if case.repo == repo]
    if len(chosen) < REPEATS:
        raise typer.BadParameter(f"{cases} has fewer than {REPEATS} cases of {repo}.")
    with TemporaryDirectory() as folder:
        checkout = Path(folder, "single")
        _git(Path(folder), "clone", "--shared", "-n", clone_of(clones, chosen[0]).folder, checkout)
        _git(checkout, "checkout", "-B", "main", rev)
        for line in _comparisons(checkout, aider, [case.text for case in chosen], copies):
            print(line, flush=True)


def _comparisons(checkout: Path, aider: Path, tasks: Sequence[str], copies: int) -> Iterator[str]:
    """The two take turns, so that a busy spell of the machine slows both."""

    def peer(*tasks: str) -> Run:
        return timed(aider, "-P", AIDER_MAP, checkout, *tasks)

    satchel, few = Satchel(checkout.with_name("store"), checkout), tasks[-REPEATS:]
    (checkout / ".git/info/exclude").write_text(".aider*\n")
    compileall.compile_dir(LAUNCHER.parent, rx=re.compile(r"/\."), quiet=2)
    peer()
    time.sleep(SETTLED_SECONDS)  # files written just now would be read again at every pack
    firsts = []
    for task in few:
        for folder in (satchel.home, *checkout.glob(".aider*")):
            shutil.rmtree(folder, ignore_errors=True)
        first = satchel.index()
        firsts.append((first.seconds, peer(task).seconds, first.peak_bytes / 1e6))
    index, peer_index, peak_mb = map(median, zip(*firsts, strict=True))
    yield _line("First index", index, peer_index)
    yield f"  peak memory {peak_mb:.0f} MB"

    turns = [(satchel.pack(task).seconds, peer(task).seconds) for task in few]
    cold, peer_cold = map(median, zip(*turns, strict=True))
    yield _line("New process, nothing changed", cold, peer_cold)

    served = satchel.served(tasks)
    in_process = map(float, re.findall(r"^seconds (.+)", peer(tasks[0], *few).output, re.MULTILINE))
    yield _line("Warm, p50", median(served), median(list(in_process)[1:]))
    p99 = quantiles(served, n=100, method="inclusive")[-1]
    yield f"  p99 {p99:.3f} s of {len(served)} tasks, {p99 / median(served):.1f} times p50"

    edits = []
    for task, file in zip(few, _to_edit(checkout), strict=False):
        before = satchel.store_bytes()
        file.write_bytes(b"\n" + file.read_bytes())
        edits.append(
            (satchel.pack(task).seconds, peer(task).seconds, satchel.store_bytes() - before)
        )
    edited, peer_edited, growth = map(median, zip(*edits, strict=True))
    yield _line("New process, one file edited", edited, peer_edited)
    yield f"  the store grew {growth / 1000:.0f} KB"

    if copies > 1:
        large = Satchel(checkout.with_name("large-store"), _multiplied(checkout, copies))
        large_index = large.index()
        yield f"{copies} times the repository"
        yield _growth("index", large_index.seconds, index)
        yield _growth("peak memory", large_index.peak_bytes / 1e6, peak_mb, "MB")
        yield _growth("new process", median(large.pack(task).seconds for task in few), cold)
        yield _growth("warm, p50", median(large.served(tasks[::4])), median(served[::4]))


def _line(measure: str, ours: float, theirs: float) -> str:
    return (
        f"{measure}: Satchel {ours:.3f} s, aider {theirs:.2f} s, {theirs / ours:.1f} times faster"
    )


def _growth(measure: str, large: float, single: float, unit: str = "s") -> str:
    return f"  {measure}: {large:.3f} {unit}, {large / single:.1f} times"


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
