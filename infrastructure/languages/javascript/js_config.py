"""Reading configuration that is written in JavaScript, without running it.

Objects, arrays and booleans are read as they stand. Any other expression is taken for a path, made
of the strings in it and in the definitions that it names. So `resolve(__dirname, "..", "src")` and
`fileURLToPath(new URL("../src", import.meta.url))` are both `../src`.

The linker reads these files in the main process, where tree-sitter must not run: it can crash.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from infrastructure.languages.config_files import Json, as_list, as_object

MOST_VALUES = 1000
"""Of one object or array, and the characters of one path: definitions can double at each step."""
DEEPEST_NESTING = 50

_TOKEN = re.compile(
    r"""//.* | /\*(?s:.*?)(?:\*/|\Z)
      | (?P<token> "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'? | `[^`]*`?
        | (?<=[(,=:\[])[ ]*/(?![*/])(?:\\.|[^/\\\n]){1,200}/ | \.\.\. | \.?[\w$]+ | \S )""",
    re.VERBOSE,
)
_DEFAULT_IMPORT = re.compile(
    r"""\b(?:import|const)\s+([\w$]+)\s*(?:from\s*|=\s*require\()["']([^"'\n]+)"""
)
_DEFINING = ("const", "let", "var", "function")
_STARTS_A_STATEMENT = (*_DEFINING, "export", "module", "return")


@dataclass
class _Group:
    """What lies between two brackets, cut at commas and statements."""

    bracket: str
    items: list["_Expression"] = field(default_factory=lambda: [[]])
    size: int = 0


_Expression = list[str | _Group]


class JsConfig:
    def __init__(self, text: str) -> None:
        self._groups = _groups(text)
        self._imported = {module: name for name, module in _DEFAULT_IMPORT.findall(text)}
        self._definitions: dict[str, _Expression] = {}
        self._values: dict[str, object] = {}
        for item in self._items():
            match item:
                case ["function", str(name), *rest]:
                    self._definitions.setdefault(name, rest)
                case [keyword, str(name), *rest] if keyword in _DEFINING and "=" in rest:
                    self._definitions.setdefault(name, rest[rest.index("=") + 1 :])

    def settings(self) -> Json:
        """The largest object in the file, whatever call or function it is in."""
        objects = (
            group
            for group in self._groups
            if group.bracket == "{" and any(item[1:2] == [":"] for item in group.items)
        )
        largest = max(objects, key=lambda group: group.size, default=_Group("{"))
        return as_object(self._read([largest]))

    def aliases(self) -> Iterator[tuple[str, object]]:
        """Each name and target that is put in something called `alias`, anywhere in the file."""
        for item in self._items():
            at = next((at for at, token in enumerate(item) if _key(token) == "alias"), len(item))
            match item[at + 1 :]:
                case [":" | "=", *value]:
                    yield from _pairs(self._read(value))
                case [_Group("[", [[key]]), "=", *value]:
                    yield _key(key), self._read(value)
                case [".set", *calls]:
                    for call in calls:
                        if isinstance(call, _Group) and len(call.items) > 1 and call.items[0]:
                            yield _key(call.items[0][0]), self._read(call.items[1])

    def plugin(self, package: str) -> Json | None:
        """The options with which what is imported from a package is called, if it is called."""
        names = {name for module, name in self._imported.items() if module.startswith(package)}
        for item in self._items():
            match item:
                case [str(name), _Group("(", [options, *_]), *_] if name in names:
                    return as_object(self._read(options))
        return None

    def _items(self) -> Iterator[_Expression]:
        return (item for group in self._groups for item in group.items)

    def _read(self, expression: _Expression) -> object:
        with suppress(RecursionError):
            return self._value(expression)
        return None

    def _value(self, expression: _Expression) -> object:
        match expression:
            case ["true" | "false" as word]:
                return word == "true"
            case [str(name)] if name in self._definitions:
                return self._defined(name)
            case [str(pattern), *_] if len(pattern) > 1 and pattern.startswith("/"):
                return pattern
            case [_Group("{", items), *_]:
                return dict(islice(self._entries(items), MOST_VALUES))
            case [_Group("[", items), *_]:
                return list(islice(self._elements(items), MOST_VALUES))
        return "/".join(filter(None, self._strings(expression)))[:MOST_VALUES]

    def _defined(self, name: str) -> object:
        if name not in self._values:
            self._values[name] = None  # it may name itself
            self._values[name] = self._value(self._definitions[name])
        return self._values[name]

    def _entries(self, items: list[_Expression]) -> Iterator[tuple[str, object]]:
        for item in items:
            match item:
                case ["...", *rest]:
                    yield from as_object(self._value(rest)).items()
                case [key, ":", *value]:
                    yield _key(key), self._value(value)
                case [str(key)]:
                    yield key, self._value(item)

    def _elements(self, items: list[_Expression]) -> Iterator[object]:
        for item in filter(None, items):
            yield from as_list(self._value(item[1:])) if item[0] == "..." else [self._value(item)]

    def _strings(self, expression: _Expression) -> Iterator[str]:
        for before, token in zip(["", *expression], expression, strict=False):
            if isinstance(token, _Group):
                for item in token.items if before != "require" else ():
                    yield from self._strings(item)
            elif token[0] in "\"'":
                yield token[1:-1]
            elif token[0] == "`":
                for at, piece in enumerate(re.split(r"\$\{([^{}]*)\}", token[1:-1])):
                    yield from self._strings(_groups(piece)[0].items[0]) if at % 2 else [piece]
            elif token in self._definitions and isinstance(path := self._defined(token), str):
                yield path


def _groups(text: str) -> list[_Group]:
    """The whole text, and then every group in it."""
    groups, around = [whole := _Group("")], [whole]
    for found in _TOKEN.finditer(text):
        token, inner = (found["token"] or "").lstrip(), around[-1]
        if token in ("(", "[", "{"):
            groups.append(group := _Group(token, size=-found.start()))
            around.append(group)
            if len(around) <= DEEPEST_NESTING:
                inner.items[-1].append(group)
        elif token in (")", "]", "}") and inner is not whole:
            around.pop().size += found.end()
        elif token in (",", ";"):
            inner.items.append([])
        elif token in _STARTS_A_STATEMENT:
            inner.items.append([token])
        elif token:
            inner.items[-1].append(token)
    return groups


def _key(token: str | _Group) -> str:
    return token.lstrip(".").strip("\"'`") if isinstance(token, str) else ""


def _pairs(aliases: object) -> Iterator[tuple[str, object]]:
    """Vite also takes a list of objects, each with a `find` and a `replacement`."""
    for one in map(as_object, as_list(aliases)):
        if isinstance(name := one.get("find"), str):
            yield name, one.get("replacement")
        else:
            yield from one.items()
