"""SQLAlchemy, with Flask-SQLAlchemy and SQLModel."""

import re
from collections.abc import Iterator

from domain.maps.clues import Table
from domain.maps.facts import PartKind
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.orm import Verb, accesses, snake_case, table_of

_NAMED = re.compile(r"""__tablename__[^=\n]{0,40}= *["'](\w+)""")
_ABSTRACT = re.compile("__abstract__")
_CORE = re.compile(r"""^\w+ = (?:\w+\.)?Table\(\s*["'](\w+)""", re.MULTILINE)
_VERBS = (
    Verb(r"(?P<model>(\w+\.)?(?!\w*Session\.query$)[A-Z]\w*)\.query(\..+)?"),
    Verb(r"((sa|sqlalchemy|db)\.)?select|.+\.query|.*_or_404"),
    Verb(r"((sa|sqlalchemy|db)\.)?(insert|update|delete)", writes=True),
    Verb(r"(.*([sS]ession\w*|db)|\?)\.(add|add_all|merge|delete)", writes=True),
    Verb(r"(.*([sS]ession\w*|db)|\?)\.get", same_line=True),
    Verb(r"(?P<model>(?!self\.)\w+)\.(insert|update|delete)", writes=True),  # on a `Table`
    Verb(r"(?P<model>(?!self\.)\w+)\.select"),
)


def models(source: Source) -> Iterator[Table]:
    for part in source.parts(PartKind.CLASS):
        head = "".join(source.lines[part.signature[0] - 1 : part.signature[1]])
        if named := source.find(_NAMED, part.lines):
            yield table_of(part, named[1])
        elif "db.Model" in head and not source.find(_ABSTRACT, part.lines):
            yield table_of(part, snake_case(part.name))
        elif "table=True" in head:
            yield table_of(part, part.name)
    for part in source.parts(PartKind.VARIABLE):
        if named := source.find(_CORE, part.lines):
            yield table_of(part, named[1])


FRAMEWORKS = (
    Framework(models, ["python"], signs=["__tablename__", "db.Model", "table=True", "Table("]),
    Framework(
        accesses(_VERBS), ["python"], signs=["sqlalchemy", "sqlmodel", "session.", "db.", ".query"]
    ),
)
