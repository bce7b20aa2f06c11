"""semble, with its defaults but for the number of results, which is enough to fill the budget."""

import os
import subprocess
from pathlib import Path

import msgspec

from application.packs.evaluation import Answer, Case
from benchmarks.peers.budget import within_budget
from benchmarks.peers.export import Export
from domain.maps.facts import Lines
from infrastructure.repository.git import Git

_SEARCH = Path(__file__).with_name("semble_search.py")


class Semble:
    def __init__(self, python: Path, model: Path | None, clone: Git, scratch: Path) -> None:
        self._python = python
        self._export = Export(clone, scratch / "tree")
        self._settings = {
            "SEMBLE_CACHE_LOCATION": str(scratch / "cache"),
            "PYTHONHASHSEED": "0",  # it breaks some ties by the order of a set
            **({"SEMBLE_MODEL_NAME": str(model)} if model else {}),
        }

    def __call__(self, case: Case) -> Answer:
        self._export.move_to(case.base_commit)
        process = subprocess.run(
            [self._python, "-P", _SEARCH, self._export.folder],
            input=case.text.encode(),
            env=os.environ | self._settings,
            check=True,
            capture_output=True,
        )
        offered = msgspec.json.decode(process.stdout, type=list[tuple[str, Lines]])
        return within_budget(offered, self._export.read)
