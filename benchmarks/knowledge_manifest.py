"""`satchel manifest` against wiki-fabric's `wf context`, on one generated folder of pages.

    python -m benchmarks.knowledge_manifest --wf PATH/TO/wf

Each call is a new process. The generator knows which pages are dead and which are on a task's
subject, so the selections can be counted as well as timed. It also has each tool lint the
other's receipts.
"""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from api.launcher import SATCHEL

TASKS = 10
SUBJECTS = 150
PAGE_WORDS = 250

KINDS = (
    # folder, type, a live status, a dead one
    ("projects/{project}/decisions", "decision", "accepted", "superseded"),
    ("projects/{project}/decisions", "decision", "accepted", "rejected"),
    ("domains/{domain}/concepts", "concept", "stable", "deprecated"),
    ("patterns", "pattern", "recommended", "deprecated"),
    ("anti-patterns", "anti-pattern", "recommended", "deprecated"),
    ("evidence/claims", "claim", "supported", "retracted"),
)


class Truth(NamedTuple):
    subject: str
    is_live: bool


def generate(root: Path, pages: int) -> dict[str, Truth]:
    """Pages of made-up words, each on one subject of two words. One in five is dead."""
    chance = random.Random(1)

    def word() -> str:
        return "".join(chance.choice("bdfgklmnprtvz") + chance.choice("aiou") for _ in range(4))

    subjects = [f"{word()} {word()}" for _ in range(SUBJECTS)]
    vocabulary = ["the", "to", "and", "for", *(word() for _ in range(5000))]
    frequencies = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    projects, domains = [word() for _ in range(12)], [word() for _ in range(6)]
    truths = {}
    for number in range(pages):
        folder, type, live, dead = chance.choice(KINDS)
        folder = folder.format(project=chance.choice(projects), domain=chance.choice(domains))
        truth = Truth(chance.choice(subjects), chance.random() >= 0.2)
        stem = f"{type}-{truth.subject.replace(' ', '-')}-{number}"
        truths[stem] = truth
        (root / folder).mkdir(parents=True, exist_ok=True)
        (root / folder / f"{stem}.md").write_text(
            f"---\ntype: {type}\nid: {stem}\ntitle: On {truth.subject}\n"
            f"description: What to do about {truth.subject}\n"
            f"status: {live if truth.is_live else dead}\ntags: [{truth.subject.split()[0]}]\n"
            f"created: 2025-01-01\nupdated: 2025-06-01\n---\n\n{truth.subject} "
            f"{' '.join(chance.choices(vocabulary, frequencies, k=PAGE_WORDS))}\n"
        )
    return truths


def compare(wf: str, pages: int, scratch: Path) -> None:
    folder = scratch / "fabric" / "corpus"
    truths = generate(folder, pages)
    environment = os.environ | {
        "SATCHEL_HOME": str(scratch / "home"),
        "WIKI_FABRIC_DIR": str(folder.parent),
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
    }

    def run(*command: str) -> tuple[float, str]:
        started = time.perf_counter()
        done = subprocess.run(command, env=environment, cwd=scratch, capture_output=True, text=True)
        return time.perf_counter() - started, done.stdout

    tools = {"Satchel": [*SATCHEL, "manifest", "--corpus", str(folder)], "wf": [wf, "context"]}
    (scratch / "patterns").mkdir()
    run(*SATCHEL, "manifest", "--corpus", "patterns", "--task", "compile the bytecode")
    run(*tools["wf"], "--task", "compile the bytecode")
    first = {name: run(*command, "--task", "first")[0] for name, command in tools.items()}
    times: dict[str, list[float]] = {name: [] for name in tools}
    counts = {name: Counter[str]() for name in tools}
    subjects = list(dict.fromkeys(truth.subject for truth in truths.values()))[:TASKS]
    for subject in subjects:
        wanted = {stem for stem, truth in truths.items() if truth == Truth(subject, True)}
        for name, command in tools.items():
            took, output = run(*command, "--task", f"Fix the {subject}", "--format", "json")
            stems = {page["stem"] for page in json.loads(output)["selected"]}
            times[name].append(took)
            counts[name] += {
                "selected": len(stems),
                "live and on the subject": len(stems & wanted),
                "missed": len(wanted - stems),
                "dead": sum(not truths[stem].is_live for stem in stems),
                "on another subject": sum(truths[stem].subject != subject for stem in stems),
            }
    repeat = {name: statistics.median(times[name]) for name in tools}
    print(f"{pages:,} pages, {TASKS} tasks\n{'':28}{'Satchel':>10}{'wf':>10}")
    for label, row in (("first call, s", first), ("repeat call, median s", repeat)):
        ratio = row["wf"] / row["Satchel"]
        print(f"{label:28}{row['Satchel']:10.2f}{row['wf']:10.2f}{ratio:8.1f}x")
    for label in ("selected", "live and on the subject", "missed", "dead", "on another subject"):
        print(f"{label:28}{counts['Satchel'][label]:10}{counts['wf'][label]:10}")

    for command in tools.values():
        run(*command, "--task", f"Fix the {subjects[0]}", "--write-receipt")
    receipts = list(folder.rglob("receipt-*.json"))
    linters = [*SATCHEL, "lint", "--corpus", str(folder)], [wf, "lint"]

    def lint(label: str) -> None:
        print(f"{label:28}" + "".join(f"{run(*one)[1].count('RECEIPT'):10}" for one in linters))

    lint(f"faults in {len(receipts)} receipts")
    for label, field in (("after editing each task", "task"), ("and each $schema", "$schema")):
        for file in receipts:
            file.write_text(json.dumps(json.loads(file.read_text()) | {field: "edited"}))
        lint(label)


def main(
    wf: Annotated[str, typer.Option(help="wiki-fabric's command.")],
    pages: Annotated[int, typer.Option(help="How many to generate.")] = 2000,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare(wf, pages, Path(scratch))


if __name__ == "__main__":
    typer.run(main)
