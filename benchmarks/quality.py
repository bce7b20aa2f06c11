"""How well Satchel and its peers find the files and lines that a fix changed, on the same cases."""

import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import typer

from api.cli.output import remark
from application.packs.evaluation import Answer, Case
from benchmarks.cases import clone_of, oldest_first, read_cases
from benchmarks.kept import Kept
from benchmarks.peers.bm25 import Bm25
from benchmarks.peers.budget import BUDGET_BYTES
from benchmarks.peers.roust import Roust
from benchmarks.peers.semble import Semble
from benchmarks.report import report
from benchmarks.satchels import OtherSatchel, ThisSatchel
from domain.errors import Refusal
from infrastructure.edition import edition
from infrastructure.repository.git import Git


class Tool(NamedTuple):
    name: str
    version: str
    """Kept answers of any other version are made again."""
    start: Callable[[Git, Path], Callable[[Case], Answer]]
    """Given a clone and a scratch folder, it returns what answers that repository's cases."""
    scratch: str
    """The name of that folder. Satchel's two budgets share one, and so map each commit once."""


def main(
    cases: Annotated[Path, typer.Argument(exists=True, help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    against: Annotated[
        Path | None, typer.Option(exists=True, help="Another checkout of Satchel.")
    ] = None,
    roust: Annotated[Path | None, typer.Option(exists=True, help="The roust program.")] = None,
    semble: Annotated[
        Path | None, typer.Option(exists=True, help="The Python in which semble is installed.")
    ] = None,
    semble_model: Annotated[
        Path | None, typer.Option(exists=True, help="A model2vec folder, in place of its default.")
    ] = None,
    satchel: Annotated[bool, typer.Option(help="Whether to run this checkout's Satchel.")] = True,
    keep: Annotated[
        Path | None, typer.Option(help="A folder for the answers, from which a run resumes.")
    ] = None,
    every: Annotated[int, typer.Option(min=1, help="Take only every Nth case.")] = 1,
) -> None:
    if semble_model and not semble:
        raise typer.BadParameter("--semble-model needs --semble.")
    chosen = oldest_first(read_cases(cases)[::every], clones)
    tools = [*_satchels(satchel, against), *_peers(roust, semble, semble_model)]
    answers: dict[str, dict[str, Answer]] = {tool.name: {} for tool in tools}
    with TemporaryDirectory() as unkept:
        kept = Kept(keep or Path(unkept))
        for _, group in groupby(chosen, lambda case: case.repo):
            _answer(tools, list(group), clones, kept)
        for tool in tools:
            for case in chosen:
                if (answer := kept.get(tool.name, tool.version, case)) is not None:
                    answers[tool.name][case.id] = answer
    print(report(chosen, answers), end="")
    if any(len(one) < len(chosen) for one in answers.values()):
        raise typer.Exit(1)


def _satchels(this: bool, other: Path | None) -> Iterator[Tool]:
    if this:
        half = BUDGET_BYTES // 2
        yield Tool("Satchel", edition(), partial(ThisSatchel, BUDGET_BYTES), "satchel")
        yield Tool(f"Satchel, {half:,} bytes", edition(), partial(ThisSatchel, half), "satchel")
    if other:
        name = f"Satchel in {other.resolve().name}"
        yield Tool(name, edition(other), partial(OtherSatchel, other), "other")


def _peers(roust: Path | None, semble: Path | None, model: Path | None) -> Iterator[Tool]:
    yield Tool("BM25", "", lambda clone, _: Bm25(clone), "bm25")
    if roust:
        roust = roust.absolute()
        yield Tool("roust", _output(roust, "--version"), partial(Roust, roust), "roust")
    if semble:
        version = _output(semble, "-c", "import semble; print(semble.__version__)")
        name = "semble, another model" if model else "semble"
        yield Tool(name, f"{version} {model}", partial(Semble, semble, model), "semble")


def _output(program: Path, *arguments: str) -> str:
    return subprocess.check_output([program, *arguments], text=True)


def _answer(tools: Sequence[Tool], cases: Sequence[Case], clones: Path, kept: Kept) -> None:
    """Keep the answers that one repository's cases still lack. A failure costs only its answer."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:

        @cache
        def started(tool: Tool) -> Callable[[Case], Answer]:
            (folder := Path(scratch, tool.scratch).resolve()).mkdir(0o700, exist_ok=True)
            return tool.start(clone_of(clones, cases[0]), folder)

        for case in cases:
            for tool in tools:
                if kept.get(tool.name, tool.version, case) is not None:
                    continue
                began = time.perf_counter()
                try:
                    kept.put(tool.name, tool.version, case, started(tool)(case))
                except subprocess.CalledProcessError as error:
                    said = error.stderr.decode(errors="replace")[-500:]
                    remark(f"{case.id}: {tool.name} exited with {error.returncode}: {said}")
                except Refusal as error:
                    remark(f"{case.id}: {tool.name} failed: {error}")
                else:
                    remark(f"{case.id}: {tool.name} took {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    typer.run(main)
