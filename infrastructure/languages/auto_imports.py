"""The components and functions that Nuxt imports wherever they are used."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache

from domain.text.paths import folder_of, joined, name_of, stem_of
from infrastructure.languages.config_files import Json, as_list, as_object
from infrastructure.languages.nuxt import NuxtProject, layers_at
from projections.graph.linking.resolver import Tree

Export = tuple[str, str]
"""A file, and a name that it exports."""

_COMPONENT_FOLDERS = ["~/components/islands", "~/components/global", "~/components"]
_MODULE_ENDINGS = (".ts", ".js", "/index.ts", "/index.js")
_IGNORED = re.compile(r"\.(stories|spec|test)\.\w+$|(^|/)-[^/]*$")
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_MODE = re.compile(r"(\.(client|server))?(\.(global|island))*\.(vue|(?<!\.d\.)[cm]?[jt]sx?)$")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[^\W_][^\W_A-Z]*")
_EXPORT = re.compile(
    r"""^[ \t]*export\s+(?:
        (?:(?:declare|async|abstract|const(?=\s+enum))\s+)*
        (?:function[\s*]+|(?:const|let|var|class|enum|interface|type)\s+)(?P<name>[\w$]+)
      | (?:type\s*)?\{(?P<list>[^{}]*)\}
      | \*\s*from\s*["'](?P<all>\.[^"'\n]*)
      | (?P<default>default\b) )""",
    re.MULTILINE | re.VERBOSE,
)


class AutoImports:
    def __init__(self, tree: Tree, projects: Mapping[str, NuxtProject]) -> None:
        self._tree = tree
        self._projects = projects
        self._offers = cache(self._offered_by)
        self._in_scope = cache(self._offered_in)

    def find(self, folder: str, name: str) -> Export | None:
        """What a name means in a folder, if nothing there imports it."""
        for offer in self._in_scope(folder):
            if name in offer:
                return offer[name]
        return None

    def _offered_in(self, folder: str) -> list[dict[str, Export]]:
        layers = layers_at(folder, self._projects)
        is_server = any(f"{folder}/".startswith(f"{layer.server}/") for layer in layers)
        return [self._offers(layer, is_server) for layer in layers]

    def _offered_by(self, project: NuxtProject, is_server: bool) -> dict[str, Export]:
        places = [f"{project.shared}/utils", f"{project.shared}/types"]
        if is_server:
            settings = as_object(project.settings.get("nitro"))
            places.append(f"{project.server}/utils/**")
        else:
            settings = project.settings
            places += map(project.place, ("composables", "utils"))
            if "@pinia/nuxt" in str(settings.get("modules")):
                places.append(project.place("stores"))
        imports = as_object(settings.get("imports"))
        places += map(project.place, filter(None, as_list(imports.get("dirs"))))
        offered = {} if is_server else _components(project)
        for place in places if imports.get("scan") is not False else ():
            for path in self._scripts(project, place):
                offered.update(self._exports(path))
        return offered

    def _scripts(self, project: NuxtProject, place: str) -> list[str]:
        """The scripts that a path or a pattern names, or those directly in a folder."""
        folder = re.split(r"/[^/]*[*{]", place)[0]
        pattern = re.sub(r"\{[^/]*\}", "*", place[len(folder) + 1 :]) or "*"
        paths = [
            joined(folder, rest)
            for rest in project.files_in(folder)
            if "**" in pattern or rest.count("/") == pattern.count("/")
            if fnmatchcase(name_of(rest), name_of(pattern))
        ]
        paths += [place] if place in self._tree.paths else []
        return [path for path in paths if _SCRIPT.search(path) and not _IGNORED.search(path)]

    def _exports(self, path: str) -> Iterator[tuple[str, Export]]:
        """A default export goes by the name of its file."""
        files = [path]
        for file in files:
            for found in _EXPORT.finditer(self._tree.text(file) or ""):
                if found["default"] and file == path:
                    stem = name_of(stem_of(path).removesuffix("/index"))
                    yield re.sub(r"[-_.](\w)", lambda one: one[1].upper(), stem), (path, "default")
                elif found["all"]:
                    place = _SCRIPT.sub("", joined(folder_of(file), found["all"]))
                    paths = (f"{place}{ending}" for ending in _MODULE_ENDINGS)
                    files += [one for one in paths if one in self._tree.paths and one not in files]
                for listed in (found["name"] or found["list"] or "").split(","):
                    yield from ((name, (file, name)) for name in listed.split()[-1:])


def _components(project: NuxtProject) -> dict[str, Export]:
    listed = project.settings.get("components", True)
    if isinstance(listed, dict) and "path" not in listed:
        listed = listed.get("dirs", True)
    entries = as_list(_COMPONENT_FOLDERS if listed is True else listed)
    folders = [as_object(one) or {"path": one} for one in entries]
    places = {project.place(one["path"]): one for one in folders if one.get("path")}
    names: dict[str, str] = {}
    for place in sorted(places, key=len, reverse=True):  # a file is named by the nearest
        for rest in project.files_in(place):
            if _MODE.search(rest) and not _IGNORED.search(rest):
                names.setdefault(joined(place, rest), _component_name(rest, places[place]))
    return {
        f"{start}{name}": (path, "default")
        for start in ("Lazy", "")
        for path, name in sorted(names.items(), reverse=True)
    }


def _component_name(path: str, options: Json) -> str:
    """Its folders and its own name, without the folders that its name starts by repeating."""
    folder, stem = folder_of(path), _MODE.sub("", name_of(path))
    has_prefix = options.get("pathPrefix") is not False
    if stem.lower() == "index":
        stem = "" if has_prefix else name_of(folder)
    before = _words(f"{options.get('prefix') or ''}/{folder if has_prefix else ''}")
    own = _words(stem)
    for at in range(len(before)):
        if f"{'/'.join(own)}/".lower().startswith(f"{'/'.join(before[at:])}/".lower()):
            return "".join((*before[:at], *own))
    return "".join((*before, *own))


def _words(name: str) -> list[str]:
    return [word[0].upper() + word[1:] for word in _WORD.findall(name)]
