"""Prisma's schema and client."""

import re
from collections.abc import Iterator

from domain.maps.clues import Access, Table
from infrastructure.frameworks import Framework, Source

_MODEL = re.compile(
    r"^[ \t]*model[ \t]+(\w+)[ \t]*\{.*((?:\n(?![ \t]*(?:model \w+ ?\{|\})).*)*)", re.MULTILINE
)
_NAMED = re.compile(r'@@map\((?:name: *)?"(\w+)"')
_CALL = re.compile(
    r"\b(?:prisma\w*|db|tx)\.(\w+)\s*\."
    r"(?:(?P<write>create|update|upsert|delete)|find|count|aggregate|groupBy)\w*\("
)


def models(source: Source) -> Iterator[Table]:
    for line, model in source.search(_MODEL):
        named = _NAMED.search(model[2]) or model
        yield Table(
            line=line, name=named[1], last_line=line + model[2].count("\n") + 1, model=model[1]
        )


def calls(source: Source) -> Iterator[Access]:
    for line, call in source.search(_CALL):
        yield Access(line=line, writes=bool(call["write"]), certain=True, table=call[1])


FRAMEWORKS = (
    Framework(models, paths=r"\.prisma"),
    Framework(calls, ["javascript"], signs=["prisma", "Prisma", "db."]),
)
