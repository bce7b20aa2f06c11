"""Satchel's answer for a case: from this checkout's client, or from another's command."""

import os
import subprocess
import sys
from pathlib import Path

import msgspec

from api.checkouts.client import open_checkout
from api.checkouts.trial import wire_trial
from api.settings import Settings, read_settings
from application.packs.evaluation import Answer, Case, answer_of
from domain.packs.candidate import Candidate
from infrastructure.repository.git import Git


class ThisSatchel:
    def __init__(self, budget_bytes: int, clone: Git, home: Path) -> None:
        self._budget_bytes = budget_bytes
        self._clone = clone
        self._settings = Settings(home, limits=read_settings().limits)
        self._client = wire_trial(self._settings).client

    def __call__(self, case: Case) -> Answer:
        base = open_checkout(self._settings, self._clone.folder, case.base_commit)
        return answer_of(self._client.pack(base, case.text, budget_bytes=self._budget_bytes).items)


class _Pack(msgspec.Struct):
    items: list[Candidate]


class OtherSatchel:
    """It runs with its default settings, in this Python, which needs its dependencies too."""

    def __init__(self, checkout: Path, clone: Git, home: Path) -> None:
        self._command = (sys.executable, checkout / "satchel.py", "pack", "--repo", clone.folder)
        self._environment = {
            name: value for name, value in os.environ.items() if not name.startswith("SATCHEL")
        } | {"SATCHEL_HOME": str(home)}

    def __call__(self, case: Case) -> Answer:
        process = subprocess.run(
            [*self._command, "--rev", case.base_commit, "--format", "json", "--", case.text],
            env=self._environment,
            check=True,
            capture_output=True,
        )
        return answer_of(msgspec.json.decode(process.stdout, type=_Pack).items)
