"""The compiler options that bear on imports, as `tsconfig.json` and what it extends give them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from domain.text.paths import ancestors_of, folder_of, joined
from infrastructure.languages.config_files import Json, as_list, as_object, read_config
from projections.graph.linking.resolver import Tree

_CONFIG_DIR = "${configDir}"
_NAMES = ("tsconfig.json", "jsconfig.json")


class Options(NamedTuple):
    """Every path in here is relative to the repository's root."""

    paths: Mapping[str, list[str]]
    base_url: str | None = None
    out_dir: str | None = None
    root_dir: str | None = None


class Tsconfigs:
    def __init__(self, tree: Tree, package_folder: Callable[[str], str | None]) -> None:
        self._tree = tree
        self._package_folder = package_folder
        self._files: dict[str, Json] = {}

    def governing(self, folder: str) -> list[Options]:
        """The options of the nearest configuration and its `references`, the folder's own first."""
        places = (
            joined(place, name) for place in (folder, *ancestors_of(folder)) for name in _NAMES
        )
        nearest = next((path for path in places if path in self._tree.paths), None)
        if nearest is None:
            return []
        listed = as_list(self._read(nearest).get("references"))
        spellings = (as_object(reference).get("path") for reference in listed)
        referred = (self._locate(nearest, f"./{one}") for one in spellings if isinstance(one, str))
        configs = [nearest, *filter(None, referred)]
        configs.sort(key=lambda config: not self._includes(config, folder))
        return [self._options(path) for path in configs]

    def _includes(self, config: str, folder: str) -> bool:
        """Whether `include` names the folder or one around it. The patterns' ends are ignored."""
        patterns = (
            one for one in as_list(self._read(config).get("include")) if isinstance(one, str)
        )
        starts = {joined(folder_of(config), pattern.partition("*")[0]) for pattern in patterns}
        return not starts.isdisjoint((folder, *ancestors_of(folder)))

    def _options(self, config: str) -> Options:
        declared: dict[str, tuple[Any, str]] = {}
        for path in self._extends_chain(config, set()):
            for name, value in as_object(self._read(path).get("compilerOptions")).items():
                declared.setdefault(name, (value, folder_of(path)))

        def anchored(value: str, folder: str) -> str:
            if value.startswith(_CONFIG_DIR):
                return joined(folder_of(config), f".{value.removeprefix(_CONFIG_DIR)}")
            return joined(folder, value)

        def place(name: str) -> str | None:
            value, folder = declared.get(name, (None, ""))
            return anchored(value, folder) if isinstance(value, str) else None

        base_url, (patterns, folder) = place("baseUrl"), declared.get("paths", (None, ""))
        start = folder if base_url is None else base_url
        paths = {
            pattern: [anchored(one, start) for one in as_list(targets) if isinstance(one, str)]
            for pattern, targets in as_object(patterns).items()
        }
        return Options(
            paths=paths, base_url=base_url, out_dir=place("outDir"), root_dir=place("rootDir")
        )

    def _extends_chain(self, config: str, seen: set[str]) -> Iterator[str]:
        """A configuration and those it extends, the one whose settings win coming first."""
        seen.add(config)
        yield config
        for spelling in reversed(as_list(self._read(config).get("extends"))):
            parent = self._locate(config, spelling) if isinstance(spelling, str) else None
            if parent and parent not in seen:
                yield from self._extends_chain(parent, seen)

    def _locate(self, config: str, spelling: str) -> str | None:
        if spelling.startswith("."):
            stem = joined(folder_of(config), spelling)
        else:
            package, rest = split_package(spelling)
            if (folder := self._package_folder(package)) is None:
                return None
            stem = joined(folder, rest)
        paths = (stem, f"{stem}.json", joined(stem, "tsconfig.json"))
        return next((path for path in paths if path in self._tree.paths), None)

    def _read(self, path: str) -> Json:
        if path not in self._files:
            self._files[path] = read_config(self._tree, path)
        return self._files[path]


def split_package(specifier: str) -> tuple[str, str]:
    """`@scope/name/a/b` gives `@scope/name` and `a/b`."""
    steps, count = specifier.split("/"), 2 if specifier.startswith("@") else 1
    return "/".join(steps[:count]), "/".join(steps[count:])
