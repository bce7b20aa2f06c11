"""Services, from the manifests of packages."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from domain.limits import Limits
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

ROOT = "root"
"""Names a project in the top folder that has no name, since each clone's folder has another."""

_COMMENT = re.compile(r"^[ \t]*(#|//|--).*|(?<!\S)/\*(?s:.*?)(\*/|\Z)", re.MULTILINE)


class _Package(NamedTuple):
    name: object
    summary: object = ""
    needs: Iterable[str] = ()
    defers: bool = False
    """Such a file often builds only a part of a package, which another manifest names."""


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


def _gradle(text: str) -> _Package:
    """Only `settings.gradle` says a name, and only that of the root project."""
    code = _COMMENT.sub("", text)
    name = _first(r"""\brootProject\.(?:name\s*=|setName\()\s*["']([^"'$\n]+)["']""", code)
    paths = re.findall(
        r"""project\( *(?:path *[:=] *)?["'][\w:-]*:([\w-]+)["'] *[,)](?!\.)""", code
    )
    return _Package(name or "", "", paths, defers=bool(name))


def _swift(text: str) -> _Package:
    code = _COMMENT.sub("", text)
    paths = re.findall(r'\.package\([^()]{0,200}?path: *"([^"]+?)/?"', code)
    name = _first(r'\bPackage\(\s*name:\s*"([^"]+)"', code)
    return _Package(name or "", "", map(name_of, paths), defers=True)


def _sbt(text: str) -> _Package:
    """The settings outside every project, and those of the project in this folder."""
    outside, *projects = re.split(
        r"\bval \S+\s*=\s*\(?(?:[pP]|crossP)roject", _COMMENT.sub("", text)
    )
    own = "".join([*(one for one in projects if 'file(".")' in one), outside])
    name, summary = (_first(rf'\b{key}\s*:=\s*"([^"]+)"', own) for key in ("name", "description"))
    return _Package(name or "", summary, defers=True)


def _pubspec(text: str) -> _Package:
    from infrastructure.yaml_text import BadYaml, load_yaml

    try:
        fields = as_object(load_yaml(text, Limits()))
    except BadYaml as error:
        raise Malformed from error
    needs = map(str, as_object(fields.get("dependencies")))
    return _Package(fields.get("name"), fields.get("description"), needs, defers=True)


def _mix(text: str) -> _Package:
    code = _COMMENT.sub("", text)
    name, summary = _first(r"\bapp:? +:(\w+)", code), _first(r'\bdescription:?\s+"([^"]+)"', code)
    return _Package(name or "", summary, re.findall(r"\{\s*:(\w+),", code), defers=True)


def _rockspec(text: str) -> _Package:
    code = _COMMENT.sub("", text)
    name, summary = (
        _first(rf"""\b{key}\s*=\s*["']([^"'\n]+)""", code)
        for key in ("package(?:_name)?", "summary")
    )
    return _Package(name, summary, defers=True)


def _cmake(text: str) -> _Package:
    """Only a file that calls `project()` is a manifest."""
    call = _first(r"(?im)^[ \t]*project[ \t]*\(([^)]{0,2000})", _COMMENT.sub("", text)) or ""
    name = _first(r'\A\s*"?([\w.+-]+)(?![^\s"])', call) or ""
    return _Package(name if call else None, _first(r'DESCRIPTION\s+"([^"$]+)"', call), defers=True)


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
    r"(build|settings)\.gradle(\.kts)?": _gradle,
    r"Package\.swift": _swift,
    r"build\.sbt": _sbt,
    r"pubspec\.yaml": _pubspec,
    r"mix\.exs": _mix,
    r"[^/]+\.rockspec": _rockspec,
    r"CMakeLists\.txt": _cmake,
    r"[^/]+\.csproj": lambda text: _Package("", "", re.findall(r"\b([\w.]{1,99})\.csproj", text)),
}
"""A manifest that never says its package's name gives '', and is named after its path."""


def read(source: Source) -> Iterator[Clue]:
    folder, file = folder_of(source.path), name_of(source.path)
    [reader] = (one for pattern, one in _READERS.items() if re.fullmatch(pattern, file))
    name, summary, needs, defers = reader(source.text)
    if file.endswith(".rockspec"):  # those of each release are often kept in a folder
        folder = re.sub(r"(^|/)rockspecs?$", "", folder)
    if isinstance(name, str):
        name = name[:200] or _unnamed(folder, file)
        name, rank = (name, int(defers)) if name else (ROOT, 2)
        line = source.text.count("\n", 0, max(source.text.find(name), 0)) + 1
        summary = " ".join(summary.split())[:300] if isinstance(summary, str) else ""
        yield Service(line=line, name=name, folder=folder, summary=summary, rank=rank)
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
