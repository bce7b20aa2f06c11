"""Services, from the manifests of packages."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from domain.maps.clues import Clue, Need, Service
from domain.text.paths import folder_of, name_of
from infrastructure.frameworks import Framework, Source
from infrastructure.languages.config_files import (
    Malformed,
    as_list,
    as_object,
    parse_json,
    parse_toml,
)


class _Package(NamedTuple):
    name: object
    summary: object = ""
    needs: Iterable[str] = ()


def _json(text: str) -> _Package:
    fields = parse_json(text)
    needs = [*as_object(fields.get("dependencies")), *as_object(fields.get("require"))]
    return _Package(fields.get("name"), fields.get("description"), needs)


def _toml(text: str) -> _Package:
    tables = parse_toml(text)
    poetry = as_object(tables.get("tool")).get("poetry")
    fields = as_object(tables.get("project") or tables.get("package") or poetry)
    listed = tables.get("dependencies") or fields.get("dependencies")
    needs = (re.split(r"[^\w.-]", str(one))[0] for one in as_object(listed) or as_list(listed))
    return _Package(fields.get("name"), fields.get("description"), needs)


def _ini(text: str) -> _Package:
    import configparser

    ini = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes="#;")
    try:
        ini.read_string(text)
    except configparser.Error as error:
        raise Malformed from error
    fields = ini["metadata"] if ini.has_section("metadata") else ini.defaults()
    return _Package(fields.get("name", "").strip("\"'") or None, fields.get("description"))


def _maven(text: str) -> _Package:
    own = re.sub(r"<parent>.{0,2000}?</parent>", "", text, count=1, flags=re.DOTALL)
    name, *needs = re.findall(r"<artifactId>\s*([\w.-]+)", own) or [None]
    return _Package(name, _first(r"<description>([^<]*)", own), needs)


def _go(text: str) -> _Package:
    paths = re.findall(r"^(?:module|require|\t) *\"?([\w./-]+)", text, re.MULTILINE)
    names = [name_of(re.sub(r"/v\d+$", "", path)) for path in paths]
    return _Package(names[0] if names else None, "", names[1:])


def _first(pattern: str, text: str) -> str | None:
    return found[1] if (found := re.search(pattern, text)) else None


_READERS: dict[str, Callable[[str], _Package]] = {
    r"(package|composer)\.json": _json,
    r"(pyproject|Cargo)\.toml": _toml,
    r"pom\.xml": _maven,
    r"go\.mod": _go,
    r"setup\.cfg": _ini,
    r"setup\.py|[^/]+\.gemspec": lambda text: _Package(
        _first(r"""[\s(.]name *= *["']([\w.-]+)""", text)
    ),
    r"build\.gradle(\.kts)?": lambda text: _Package(
        "", "", re.findall(r"""project\(["'][\w:-]*:([\w-]+)""", text)
    ),
    r"[^/]+\.csproj": lambda text: _Package("", "", re.findall(r"\b([\w.]{1,99})\.csproj", text)),
}
"""A manifest that never says its package's name gives '', and is named after its path."""


def read(source: Source) -> Iterator[Clue]:
    folder, file = folder_of(source.path), name_of(source.path)
    [reader] = (one for pattern, one in _READERS.items() if re.fullmatch(pattern, file))
    name, summary, needs = reader(source.text)
    if isinstance(name, str) and (name := name[:200] or _unnamed(folder, file)):
        line = source.text.count("\n", 0, max(source.text.find(name), 0)) + 1
        summary = " ".join(summary.split())[:300] if isinstance(summary, str) else ""
        yield Service(line=line, name=name, folder=folder, summary=summary)
        words = re.compile(r"[\w@.-]+(?:/[\w.-]+)*")
        lines = {name_of(word[0]): at for at, word in source.search(words)}
        yield from (Need(lines.get(name_of(other), line), name, other) for other in needs)


def _unnamed(folder: str, file: str) -> str:
    return file.removesuffix(".csproj") if file.endswith(".csproj") else name_of(folder)


def check_tsconfig(source: Source) -> Iterable[Clue]:
    """Raise `Malformed` for a broken tsconfig now, since the linker cannot report one."""
    parse_json(source.text)
    return ()


FRAMEWORKS = (
    Framework(read, paths=f"(^|/)({'|'.join(_READERS)})"),
    Framework(check_tsconfig, paths=r"(^|/)[tj]sconfig[\w.-]*\.json"),
)
