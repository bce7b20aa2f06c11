"""Whether a symbol is public by its language's convention."""

import re
from collections.abc import Callable, Sequence

from domain.maps.facts import TOP_LEVEL, Part
from domain.patterns import lazy

_PUBLIC_KEYWORDS = {
    **dict.fromkeys(("csharp", "java", "javascript", "rust"), r"\b(exports?|pub|public)\b"),
    "swift": r"\b(public|open)\s",
}
_PRIVATE_KEYWORDS = {
    "elixir": r"\b(defp|defmacrop|defguardp|typep)\b",
    "kotlin": r"\b(private|protected|internal)\s",
    "lua": r"\blocal\s",
    "php": r"\b(private|protected)\s",
    "scala": r"\b(private|protected)\b",
}
_FARTHEST_HEADING_LINES = 2000
_SWIFT_HEADING = lazy(r"[\w @()*,.]*\b(extension|protocol|class|struct|enum|actor) +\w.*\{")
_CPP_HEADING = lazy(r"\s*(public|protected|private|signals|Q_SIGNALS)\b[\w ]*:")
_CPP_RECORD = lazy(r"\b(class|struct|union)\b")


def is_declared_public(language: str, part: Part, read_lines: Callable[[], Sequence[str]]) -> bool:
    """By a keyword or its absence, by a capital in Go, and elsewhere by no leading underscore.

    `read_lines` gives the text of the symbol's file, and is called only if that is needed.
    """
    if language == "go":
        return part.name[:1].isupper()
    if language == "swift":
        return _is_public_in_swift(part, read_lines())
    if keyword := _PUBLIC_KEYWORDS.get(language):
        return bool(re.search(keyword, _signature(part, read_lines())))
    if keyword := _PRIVATE_KEYWORDS.get(language):
        return not part.name.startswith("_") and not re.search(keyword, _head(part, read_lines()))
    if language == "c":
        return _is_public_in_c(part, read_lines())
    return not part.name.startswith("_")


def _signature(part: Part, lines: Sequence[str]) -> str:
    return "\n".join(lines[part.signature[0] - 1 : part.signature[1]])


def _head(part: Part, lines: Sequence[str]) -> str:
    """The signature up to the name. A `private` after that is a parameter's or a constructor's."""
    signature = _signature(part, lines)
    names = re.finditer(rf"(?<![\w@]){re.escape(part.name)}(?!\w)", signature)
    ends = [
        name.start() for name in names if not signature[: name.start()].endswith(('"', "@spec "))
    ]
    return signature[: ends[0]] if ends else signature


def _above(part: Part, lines: Sequence[str]) -> list[str]:
    """The lines above a symbol that are indented less than it is, nearest first."""
    *above, own = lines[max(part.lines[0] - _FARTHEST_HEADING_LINES, 0) : part.lines[0]] or [""]
    indent = len(own) - len(own.lstrip())
    return [line for line in reversed(above) if line[:indent].strip()]


def _is_public_in_swift(part: Part, lines: Sequence[str]) -> bool:
    """A member of a public extension or protocol is public unless it says otherwise."""
    head = _head(part, lines)
    if re.search(r"\b(private|fileprivate|internal|package)\s", head):
        return False
    heading = next(filter(None, map(_SWIFT_HEADING.match, _above(part, lines))), None)
    inherited = heading[0] if heading and heading[1] in ("extension", "protocol") else ""
    return bool(re.search(_PUBLIC_KEYWORDS["swift"], f"{inherited} {head}"))


def _is_public_in_c(part: Part, lines: Sequence[str]) -> bool:
    """A member goes by the label above it. Any other symbol is public unless it is `static`."""
    if part.parent == TOP_LEVEL:
        return not part.name.startswith("_") and not re.search(r"\bstatic\b", _head(part, lines))
    for line in _above(part, lines):
        if label := _CPP_HEADING.match(line):
            return label[1] not in ("private", "protected")
        if record := _CPP_RECORD.search(line):
            return record[1] != "class"
    return True
