"""roust, with its defaults but for the budget. It reads the history up to the case's commit."""

import subprocess
from pathlib import Path

import msgspec

from application.packs.evaluation import Answer, Case
from benchmarks.peers.budget import BUDGET_BYTES, within_budget
from benchmarks.peers.export import Export
from domain.maps.facts import Lines
from infrastructure.repository.git import Git

BYTES_PER_TOKEN = 4
_NOTHING_FOUND = 1


class _File(msgspec.Struct):
    path: str


class _Bundle(msgspec.Struct):
    files: list[_File]
    regions: dict[str, list[Lines]]


class Roust:
    def __init__(self, program: Path, clone: Git, scratch: Path) -> None:
        self._program = program
        self._export = Export(clone, scratch / "tree")

    def __call__(self, case: Case) -> Answer:
        self._export.move_to(case.base_commit)
        options = ("--json", "--no-cache", f"--budget={BUDGET_BYTES // BYTES_PER_TOKEN}")
        process = subprocess.run(
            [self._program, *options, "--", case.text, self._export.folder], capture_output=True
        )
        if process.returncode != _NOTHING_FOUND:
            process.check_returncode()
        bundle = msgspec.json.decode(process.stdout, type=_Bundle)
        offered = [(one.path, lines) for one in bundle.files for lines in bundle.regions[one.path]]
        return within_budget(offered, self._export.read)
