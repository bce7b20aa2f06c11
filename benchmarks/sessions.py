"""How long an editor waits for each hook: early in a session, late in one, and during an index."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.cases import clone_of, read_cases
from benchmarks.timing import Run, Satchel
from infrastructure.repository.working_tree import SETTLED_SECONDS

TIMED_TASKS = 15
EARLY_TURN = 5

_calls = count()


@dataclass(frozen=True)
class Session:
    satchel: Satchel
    id: str

    def prompt(self, text: str) -> Run:
        return self._event("UserPromptSubmit", prompt=text, prompt_id=str(next(_calls)))

    def tool(self, name: str) -> float:
        """The seconds of the hooks before and after one call."""
        call = {"tool_name": name, "tool_use_id": str(next(_calls))}
        return sum(self._event(one, **call).seconds for one in ("PreToolUse", "PostToolUse"))

    def _event(self, name: str, **fields: object) -> Run:
        return self.satchel.hook(session_id=self.id, hook_event_name=name, **fields)


def main(
    cases: Annotated[Path, typer.Argument(help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    repo: Annotated[str, typer.Option(help="The repository. Its cases are the prompts.")],
    turns: Annotated[int, typer.Option(help="How long the long session is.")] = 500,
) -> None:
    chosen = [case for case in read_cases(cases) if case.repo == repo]
    tasks = [case.text for case in chosen]
    with TemporaryDirectory() as folder:
        satchel = Satchel(Path(folder, "store"), Path(folder, "checkout"))
        origin = clone_of(clones, chosen[0]).folder
        subprocess.run(
            ["git", "clone", "--quiet", "--shared", origin, satchel.checkout], check=True
        )
        time.sleep(SETTLED_SECONDS)
        print(_while_indexing("the first index", satchel, tasks), flush=True)
        for line in _early_and_late(satchel, tasks, turns):
            print(line, flush=True)
        for path in islice(sorted(satchel.checkout.rglob("*.py")), 0, None, 4):
            path.write_bytes(path.read_bytes() + b"\n# edited\n")
        print(_while_indexing("an index of a quarter of the Python files", satchel, tasks))


def _while_indexing(what: str, satchel: Satchel, tasks: Sequence[str]) -> str:
    answers = []
    for task in cycle(tasks):
        answers.append(Session(satchel, f"meanwhile-{next(_calls)}").prompt(task))
        if not satchel.is_indexing():
            break
        time.sleep(1)
    seconds, packs = (
        [one.seconds for one in answers[:-1]],
        sum(bool(it.output) for it in answers[:-1]),
    )
    return (
        f"During {what}: {len(seconds)} prompts, {packs} with a pack, "
        f"median {median(seconds):.2f} s, longest {max(seconds):.2f} s"
    )


def _early_and_late(satchel: Satchel, tasks: Sequence[str], turns: int) -> Iterator[str]:
    """Each timed task is new to both sessions, which take turns to go first."""
    timed, others = tasks[:TIMED_TASKS], tasks[TIMED_TASKS:]
    long = Session(satchel, "long")
    for task in islice(cycle(others), turns):
        long.prompt(task)
        long.tool("Grep")
    seconds: dict[str, tuple[list[float], list[float]]] = {}
    for number, task in enumerate(timed):
        short = Session(satchel, f"short-{number}")
        for earlier in others[: EARLY_TURN - 1]:
            short.prompt(earlier)
        for side, session in list(enumerate((short, long)))[:: 1 if number % 2 else -1]:
            steps = {"Prompt": session.prompt(task).seconds}
            steps |= {f"Call of {name}": session.tool(name) for name in ("Grep", "Bash")}
            for step, taken in steps.items():
                seconds.setdefault(step, ([], []))[side].append(taken)
    for step, sides in seconds.items():
        early, late = map(median, sides)
        yield f"{step}: {early:.3f} s early, {late:.3f} s late, a ratio of {late / early:.2f}"


if __name__ == "__main__":
    typer.run(main)
