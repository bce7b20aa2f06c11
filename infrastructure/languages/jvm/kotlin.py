"""Kotlin."""

import re

from domain.maps.facts import SELF, SUPER
from infrastructure.languages import Language
from infrastructure.languages.jvm.java import JvmResolver, imports

_CONSTRUCTOR_BELOW = re.compile(
    r"(\bclass +\w+(?:<.{0,200}>)?)(\s+(?:(?:@[\w.:]+(?:\(.*\))?|//.*"
    r"|private|protected|internal|public|actual)\s+)*+constructor)\("
)
_BODY_ON_ONE_LINE = re.compile(
    r'^[^"\n]{0,200}?(?<!:)\b(?:class|object|interface)\b[^{"\n]*+\{.*\}', re.MULTILINE
)
_LAST_MEMBER = re.compile(r'"(?:[^"\\]|\\.)*+"|(?<=[\w)}?])( +\})')
_LIKE_A_KEYWORD = re.compile(r"\b(?:get(?=\([^)])|set(?=\((?!\w+[):]))|open(?=\()|in\d\w*)")
_NEWER_SYNTAX = re.compile(r'\$\$+(?=")|^ *context\([^()\n]*\)(?! *\{)', re.MULTILINE)


def for_the_grammar(text: str) -> str:
    """Reword what the grammar cannot read, and for which it would give up the whole class."""
    text = _CONSTRUCTOR_BELOW.sub(lambda found: found[1] + "(" + "\n" * found[2].count("\n"), text)
    text = _BODY_ON_ONE_LINE.sub(lambda body: _LAST_MEMBER.sub(_ended, body[0]), text)
    return _NEWER_SYNTAX.sub("", _LIKE_A_KEYWORD.sub(r"`\g<0>`", text))


def _ended(found: re.Match[str]) -> str:
    return ";}" if found[1] else found[0]


LANGUAGES = (
    Language(
        name="kotlin",
        extensions=(".kt", ".kts"),
        interpreters=("kotlin", "kscript"),
        grammar="tree_sitter_kotlin:language",
        queries=("jvm/kotlin.scm",),
        imports=imports,
        resolver=JvmResolver,
        receivers={"this": SELF, "super": SUPER},
        code=for_the_grammar,
        test_mark=r"@(Parameterized|Repeated)?Test\b",
    ),
)
