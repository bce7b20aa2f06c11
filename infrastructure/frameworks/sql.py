"""SQL, in files of its own and in the strings of any language."""

import re
from collections.abc import Iterator

from domain.maps.clues import Access, Clue, Table
from infrastructure.frameworks import Framework, Source
from infrastructure.languages import languages

LONGEST_STATEMENT = 4000

_VERBS = ("SELECT", "INSERT", "UPDATE", "DELETE", "WITH", "CREATE TABLE")
_VERB = rf"\s{{0,200}}(?P<verb>{'|'.join((*_VERBS, *map(str.lower, _VERBS)))})\s"
_IN_STRING = re.compile(rf"""(?P<quote>"(?:"")?|'(?:'')?|`){_VERB}""")
_IN_FILE = re.compile(rf"(?m:^)(?P<quote>)(?=\S){_VERB}")
_CONTINUES = re.compile(r"""[\s+.\\]*f?(["'`])""")
_TABLE = re.compile(
    r"""\b(?: (?P<create>CREATE\s+TABLE(?:\s+IF\s+NOT\s+EXISTS)?)
            | (?P<write>(?:INSERT|REPLACE|MERGE)(?:\s+OR\s+\w+|\s+IGNORE)?\s+INTO | DELETE\s+FROM
                       | (?<!FOR\s)(?<!DO\s)(?<!KEY\s)UPDATE(?=\s+\S+\s+(?:\w+\s+){0,2}SET\b))
            | (?<!DISTINCT\s)FROM | JOIN )
        \s+ (?!information_schema\.|pg_|sqlite_)
        (?:[\\"`\[]*\w+[\\"`\]]*\.)? [\\"`\[]* (?P<name>[A-Za-z_]\w*+) (?![{$%.]|\\{1,2}(?-i:[A-Z]))
        (?(create)|(?(write)|(?!\()))""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_TABLE = re.compile(
    r"\b(\w+)\s+AS\s*\(|\b(?:EXTRACT|SUBSTRING|TRIM)\s*\([^()]{0,80}?FROM\s+(\w+)", re.IGNORECASE
)
_NOT_SQL = re.compile(r"""["'`](?:\s*[+.\\]|\s)\s*f?["'`]|--\s.*|'\w[^'\n]*'""")
"""The joint between two strings, a comment, or a literal."""
_KEYWORDS = {"select", "lateral", "only", "if", "where", "dual", "table"}


def read(source: Source) -> Iterator[Clue]:
    """Lower case could be English, so it counts only as a possible use of a known table."""
    done = 0
    for line, start in source.search(_IN_STRING if source.facts.language else _IN_FILE):
        if start.start() < done:
            continue
        statement = _statement(start)
        done = start.start("verb") + len(statement)
        statement = _NOT_SQL.sub(lambda gap: " " + "\n" * gap[0].count("\n"), statement)
        line += start.string.count("\n", start.start(), start.start("verb"))
        is_sure = start["verb"].isupper() or not source.facts.language
        passed_over = _KEYWORDS | {"".join(names).lower() for names in _NO_TABLE.findall(statement)}
        for use in _TABLE.finditer(statement):
            at = line + statement.count("\n", 0, use.start())
            if use["name"].lower() in passed_over:
                continue
            if not use["create"]:
                yield Access(line=at, writes=bool(use["write"]), certain=is_sure, table=use["name"])
            elif is_sure or "(" in statement:
                yield Table(at, use["name"], line + statement.rstrip().count("\n"))


def _statement(start: re.Match[str]) -> str:
    """Up to the end of the string, and of any strings that are joined on to it."""
    text, first, quote = start.string, start.start("verb"), start["quote"] or ";"
    end, limit = first, first + LONGEST_STATEMENT
    while (end := text.find(quote, end, limit)) >= 0:
        if text[end - 1] == "\\":
            end += 1
        elif start["quote"] and (more := _CONTINUES.match(text, end + len(quote), limit)):
            quote, end = more[1], more.end()
        else:
            return text[first:end]
    return text[first:limit]


FRAMEWORKS = (
    Framework(
        read=read,
        languages=[language.name for language in languages()],
        paths=r"\.(sql|ddl)",
        signs=[
            "FROM",
            "INTO",
            "UPDATE",
            "TABLE",
            "select ",
            "into ",
            "update ",
            "delete ",
            " table ",
        ],
    ),
)
