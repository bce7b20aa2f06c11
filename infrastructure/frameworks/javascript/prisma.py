"""Prisma's schema and client."""

import re
from collections.abc import Iterator

from domain.maps.clues import Access, Table
from domain.text.paths import name_of
from infrastructure.frameworks import Framework, Source

_MODEL = re.compile(
    r"^[ \t]*model[ \t]+(\w+)[ \t]*\{.*((?:\n(?![ \t]*(?:model \w+ ?\{|\})).*)*)", re.MULTILINE
)
_NAMED = re.compile(r'@@map\((?:name: *)?"(\w+)"')
_CALL = re.compile(
    r"\.(?P<model>[A-Za-z]\w*)\s*\.(?P<method>"
    r"(?P<write>(?:create|update|delete)(?:One|Many(?:AndReturn)?)?|upsert)"
    r"|find(?:One|All|By\w+|Many|Raw|(?:Unique|First)(?:OrThrow)?)?|count|aggregate(?:Raw)?|groupBy"
    r")(?:<[^()]{0,200}>)?\((?P<options>\s*\{\s*(?:where|data|select|include)\b)?"
)
_RECEIVER = re.compile(r"(?<![\w$])(?:[\w$]+[()?!\s]*\.)?([\w$]+)[()?!\s]*$")
_OWN_METHOD = re.compile(r"find(Unique|First|Many)|upsert|createMany")
"""Methods that few libraries but Prisma have."""
_CLIENT = re.compile(
    r"""\b(?:const|let|var)\s+(\w+|\{[^{}]{0,200}\})\s*=\s*(?:await\s+|new\s+)?
        (?:\w+\.)?\w{0,20}[pP]risma\w*(?:\.\w+)?(?![\w.]|\s*\.)
      | \b(\w+)\s*:\s*(?:Prisma\.TransactionClient|Prisma(?:Client|Service))\b
      | \$transaction\(\s*(?:async\s*)?\(?(\w+)""",
    re.VERBOSE,
)
"""The ways in which a file gives the client another name."""


def models(source: Source) -> Iterator[Table]:
    for line, model in source.search(_MODEL):
        named = _NAMED.search(model[2]) or model
        yield Table(
            line=line, name=named[1], last_line=line + model[2].count("\n") + 1, model=model[1]
        )


def calls(source: Source) -> Iterator[Access]:
    """A call is certain on what is known to be a client, however deep that is kept.

    On anything else it is possible if it looks like Prisma's, and counts if there is such a model.
    """
    if not (found := list(source.search(_CALL))):
        return
    bound = " ".join("".join(match.groups("")) for _, match in source.search(_CLIENT))
    clients = {"db", "tx", *re.findall(r"\w+", bound)}
    clients |= {one.alias for one in source.facts.imports if "prisma" in name_of(one.module)}
    for line, call in found:
        if receiver := _RECEIVER.search(call.string, max(call.start() - 120, 0), call.start()):
            certain = receiver[1] in clients or "prisma" in receiver[0].lower()
            if certain or call["options"] or _OWN_METHOD.match(call["method"]):
                writes = bool(call["write"])
                yield Access(line=line, writes=writes, certain=certain, table=call["model"])


FRAMEWORKS = (
    Framework(models, paths=r"\.prisma"),
    Framework(calls, ["javascript"], signs=["prisma", "Prisma", "db.", ".findUnique", ".findMany"]),
)
