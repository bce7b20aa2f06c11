"""Each tool's answer for each case, kept in a folder so that a run can resume."""

from collections import defaultdict
from pathlib import Path

import msgspec

from application.packs.evaluation import Answer, Case
from domain.identity import short_id
from infrastructure.files import replacing


class _Record(msgspec.Struct):
    tool: str
    case: str
    stamp: str
    answer: Answer


class Kept:
    """An answer is used again only for the same task, commit and version of the tool."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, tool: str, version: str, case: Case) -> Answer | None:
        path = self._path(tool, case)
        record = _read(path) if path.exists() else None
        return record.answer if record and record.stamp == _stamp(version, case) else None

    def put(self, tool: str, version: str, case: Case, answer: Answer) -> None:
        path = self._path(tool, case)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(msgspec.json.encode(_Record(tool, case.id, _stamp(version, case), answer)))

    def answers(self) -> dict[str, dict[str, Answer]]:
        """The latest, by tool and then by case, as `report` takes them."""
        found: dict[str, dict[str, Answer]] = defaultdict(dict)
        for record in map(_read, sorted(self._folder.glob("*/*.json"))):
            found[record.tool][record.case] = record.answer
        return dict(found)

    def _path(self, tool: str, case: Case) -> Path:
        return self._folder / tool / f"{short_id(case.id, length=16)}.json"


def _read(path: Path) -> _Record:
    return msgspec.json.decode(path.read_bytes(), type=_Record)


def _stamp(version: str, case: Case) -> str:
    return short_id(version, case.base_commit, case.text, length=16)
