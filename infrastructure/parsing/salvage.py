"""Parsing so that a function which the grammar cannot read costs only its own uses."""

from infrastructure.languages import Language
from infrastructure.syntax import Syntax

_BRACES = ("{", "}")


def parse(code: str, language: Language, seconds: float) -> Syntax:
    def read(text: str) -> Syntax:
        return Syntax(language, text.encode(), seconds)

    syntax = read(code)
    if language.salvage and not _keeps_its_braces(syntax):
        return read(language.salvage(code, lambda piece: not read(piece).has_errors))
    return syntax


def _keeps_its_braces(syntax: Syntax) -> bool:
    """Other errors stay in their statement. A lost brace moves what follows to another scope."""
    faulty = [syntax.root] * syntax.has_errors
    while faulty:
        node = faulty.pop()
        for child in node.children:
            if child.type in _BRACES and (node.is_error or child.is_missing):
                return False
            if child.has_error:
                faulty.append(child)
    return True
