"""GORM."""

import re
from collections.abc import Iterator

from domain.maps.clues import Table
from domain.maps.facts import PartKind
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.inflection import plural
from infrastructure.frameworks.orm import Verb, accesses, snake_case, table_of

_NAMED = re.compile(r'(\w+)\) TableName\(\) string \{\s*return "(\w+)"')
_MODEL = re.compile(r'gorm\.Model|gorm:"')
_READS = ("First", "Find", "Take", "Last", "Count", "Pluck")
_WRITES = ("Create", "Save", "Update", "Updates", "UpdateColumn", "Delete", "FirstOrCreate")
_HANDLE = r"(\?|.*\b(db|DB|tx))"
_VERBS = (
    Verb(rf"{_HANDLE}\.({'|'.join(_READS)})"),
    Verb(rf"{_HANDLE}\.({'|'.join(_WRITES)})", writes=True),
)


def models(source: Source) -> Iterator[Table]:
    named = {match[1]: match[2] for _, match in source.search(_NAMED)}
    for part in source.parts(PartKind.CLASS):
        if source.find(_MODEL, part.lines):
            table = named.get(part.name) or plural(snake_case(part.name))
            yield table_of(part, table)


FRAMEWORKS = (
    Framework(models, ["go"], signs=["gorm"]),
    Framework(accesses(_VERBS), ["go"], signs=["gorm", "db.", "DB.", "DB()"]),
)
