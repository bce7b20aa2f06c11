"""The components and functions that Nuxt, or a bundler's plugin, imports wherever they are used."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache

from domain.text.paths import ancestors_of, folder_of, joined, name_of, stem_of
from infrastructure.languages.config_files import Json, as_list, as_object
from infrastructure.languages.javascript.aliases import Aliases
from infrastructure.languages.javascript.nuxt import NuxtProject, layers_at
from projections.graph.linking.resolver import Tree

Export = tuple[str, str]
"""A file, and a name that it exports."""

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
    def __init__(self, tree: Tree, aliases: Aliases) -> None:
        self._tree = tree
        self._aliases = aliases
        self._files_in = aliases.listing.files_in
        self._by_nuxt = cache(self._offered_by_nuxt)
        self._by_plugins = cache(self._offered_by_plugins)
        self._in_scope = cache(self._offered_in)

    def find(self, folder: str, name: str) -> Export | None:
        """What a name means in a folder, if nothing there imports it."""
        for offer in self._in_scope(folder):
            if name in offer:
                return offer[name]
        return None

    def _offered_in(self, folder: str) -> list[dict[str, Export]]:
        if layers := layers_at(folder, self._aliases.nuxt):
            is_server = any(f"{folder}/".startswith(f"{layer.server}/") for layer in layers)
            return [self._by_nuxt(layer, is_server) for layer in layers]
        return list(filter(None, map(self._by_plugins, (folder, *ancestors_of(folder)))))

    def _offered_by_nuxt(self, project: NuxtProject, is_server: bool) -> dict[str, Export]:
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
        offered = {} if is_server else self._components(project.component_folders, ("Lazy", ""))
        return offered if imports.get("scan") is False else offered | self._functions(places)

    def _offered_by_plugins(self, home: str) -> dict[str, Export]:
        offered = {}
        if (options := self._aliases.plugin(home, "unplugin-vue-components")) is not None:
            has_prefix = options.get("directoryAsNamespace", False)
            naming = {"pathPrefix": has_prefix, "extensions": options.get("extensions", "vue")}
            folders = as_list(options.get("dirs", "src/components"))
            offered = self._components({joined(home, str(one)): naming for one in folders}, ("",))
        listed = as_list((self._aliases.plugin(home, "unplugin-auto-import") or {}).get("dirs"))
        places = (joined(home, str(as_object(one).get("glob", one))) for one in listed if one)
        return offered | self._functions(places)

    def _components(self, folders: Mapping[str, Json], starts: Iterable[str]) -> dict[str, Export]:
        """Each folder comes with its rules for naming, and each name may have any of the starts."""
        names: dict[str, str] = {}
        for folder in sorted(folders, key=len, reverse=True):  # a file is named by the nearest
            endings = tuple(map(str, as_list(folders[folder].get("extensions", ""))))
            for rest in self._files_in(folder):
                if _MODE.search(rest) and rest.endswith(endings) and not _IGNORED.search(rest):
                    names.setdefault(joined(folder, rest), _component_name(rest, folders[folder]))
        # `card/index.ts` and `card/Card.vue` have one name, which goes to the component.
        ordered = sorted(names, key=lambda path: path.endswith(".vue"))
        return {f"{start}{names[path]}": (path, "default") for start in starts for path in ordered}

    def _functions(self, places: Iterable[str]) -> dict[str, Export]:
        paths = (path for place in places for path in self._scripts(place))
        return {name: export for path in paths for name, export in self._exports(path)}

    def _scripts(self, place: str) -> list[str]:
        """The scripts that a path or a pattern names, or those directly in a folder."""
        folder = re.split(r"/[^/]*[*{]", place)[0]
        pattern = re.sub(r"\{[^/]*\}", "*", place[len(folder) + 1 :]) or "*"
        paths = [
            joined(folder, rest)
            for rest in self._files_in(folder)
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
