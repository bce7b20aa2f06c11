"""Shell scripts, which Bash's grammar reads, and the tests of Bats."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from domain.maps.facts import Facts, Import, Part
from domain.text.interpreters import INTERPRETERS
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.by_name import ByName, with_summaries

if TYPE_CHECKING:
    from tree_sitter import Node

_BATS_TEST = re.compile(r"^([ \t]*@test .*['\"\w] +)\{", re.MULTILINE)
_LITERAL_END = re.compile(r"(?:.*[$`)}][^/]*/)?([\w./+-]+)", re.DOTALL)
_PROSE = re.compile(r"\s*#+(?!!)\s*(?!shellcheck )([^-=#*\s].*)")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    """Of `"$(dirname "$0")/lib/log.sh"`, only what follows the last expansion is known."""
    written = re.sub("[\"']", "", text(node.child_by_field_name("argument")))
    if path := _LITERAL_END.fullmatch(written):
        is_bats = text(node.child_by_field_name("name")) == "load" and not path[1].endswith("sh")
        yield Import(module=path[1] + ".bash" * is_bats, name="*", alias="", line=line_of(node))


def amend(path: str, text: str, facts: Facts) -> Facts:
    """`log::warn` is one name, where other languages have a type and its member."""
    lines = text.split("\n")

    def whole(part: Part) -> Part:
        name = re.search(r"[^\s(]*::[^\s({]*", lines[part.lines[0] - 1][:200])
        return replace(part, name=name[0], receiver="") if name and part.receiver else part

    references = (replace(one, name=one.name.replace(".", "::")) for one in facts.references)
    facts = replace(facts, parts=tuple(map(whole, facts.parts)), references=tuple(references))
    return with_summaries(facts, text, _PROSE)


class ShellResolver(ByName):
    def files(self, place: str, module: str) -> Sequence[str]:
        """A path from the root of the machine is not in the repository."""
        return () if module.startswith("/") else super().files(place, module.removeprefix("./"))


LANGUAGES = (
    Language(
        name="shell",
        extensions=(".sh", ".bash", ".bats", ".ksh", ".zsh"),
        grammar="tree_sitter_bash:language",
        queries=("shell.scm",),
        imports=imports,
        resolver=ShellResolver,
        comment=("#",),
        interpreters=(*INTERPRETERS[".sh"], *INTERPRETERS[".bats"]),
        needs_no_symbols=True,
        code=lambda text: _BATS_TEST.sub(r"\1| {", text),
        amend=amend,
    ),
)
