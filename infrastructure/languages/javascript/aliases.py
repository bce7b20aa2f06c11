"""The aliases that a framework or a bundler sets, for which no tsconfig need be in git."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from domain.text.paths import ancestors_of, folder_of, joined, name_of
from infrastructure.languages.config_files import Json, as_object
from infrastructure.languages.javascript.js_config import JsConfig
from infrastructure.languages.javascript.listing import Listing
from infrastructure.languages.javascript.nuxt import NuxtProject
from projections.graph.linking.resolver import Tree

_TOOLS = "svelte nuxt nitro astro vue quasar next craco rsbuild rspack rollup babel electron.vite"
_CONFIG = re.compile(
    rf"(?:({'|'.join(_TOOLS.split())}|vite|vitest)\.(?:\w+\.)?config|(webpack))[\w.-]*\.[cm]?[jt]s"
)
_PREFIX_PATTERN = re.compile(r"/\^?((?:[\w@~#-]|\\[/$.])+)(?:\(\.[*+]\)\$?|(\$))?/")
"""The regular expressions that are understood: plain text, and perhaps a group for the rest."""


class _Alias(NamedTuple):
    name: str
    """It stands for a folder or a file. With a `*` at its end, it is just the start of a name."""
    target: str
    folder: str
    """What the target is relative to."""

    def apply(self, module: str) -> str | None:
        if self.name.endswith("*"):
            start = self.name[:-1]
        elif self.name.endswith("$"):
            start = module if module == self.name[:-1] else self.name
        else:
            start = module if module == self.name else f"{self.name.removesuffix('/')}/"
        if not module.startswith(start):
            return None
        target = re.sub(r"(\*|\$1)$", "", self.target)
        return joined(self.folder, f"./{target}/{module[len(start) :]}")


class Aliases:
    def __init__(self, tree: Tree, manifests: Mapping[str, Json]) -> None:
        self.listing = Listing(tree)
        self._manifests = manifests
        self._read = cache(lambda path: JsConfig(tree.text(path) or ""))
        self._set_in = cache(lambda folder: list(self._declared(folder)))

    def places(self, folder: str, module: str) -> Iterator[str]:
        """What a module may mean in a folder, by the nearest configuration first."""
        for home in (folder, *ancestors_of(folder)):
            if home in self._configs or home in self._manifests:
                places = (alias.apply(module) for alias in self._set_in(home))
                yield from (place for place in places if place is not None)

    def plugin(self, home: str, package: str) -> Json | None:
        """The options that a folder's configuration gives a plugin, if it has that plugin."""
        found = (self._read(path).plugin(package) for _, path in self._configs.get(home, ()))
        return next((options for options in found if options is not None), None)

    @cached_property
    def nuxt(self) -> dict[str, NuxtProject]:
        homes = (home for home in (*self._configs, *self._manifests) if self._uses(home, "nuxt"))
        return {
            home: NuxtProject(self.listing, home, self._settings(home, "nuxt")) for home in homes
        }

    def _declared(self, home: str) -> Iterator[_Alias]:
        defaults = dict(self._defaults(home))
        own = [_Alias(name, target, "") for name, target in defaults.items()]
        # Vitest's come last, since they often put a mock in a module's place.
        for _, path in sorted(self._configs.get(home, ()), key=lambda one: one[0] == "vitest"):
            for name, target in self._read(path).aliases():
                if isinstance(target, str) and (name := _plain(name)):
                    known = (alias.apply(target) for alias in own)
                    yield from (_Alias(name, place, "") for place in known if place is not None)
                    # It is relative to its own file, or to where the tool is run.
                    yield from (_Alias(name, target, one) for one in (folder_of(path), home))
        yield from own

    def _defaults(self, home: str) -> Iterator[tuple[str, str]]:
        if self._uses(home, "svelte", "@sveltejs/kit"):
            kit = as_object(self._settings(home, "svelte").get("kit"))
            files = as_object(kit.get("files"))
            yield "$lib", joined(home, str(files.get("lib") or f"{files.get('src') or 'src'}/lib"))
        if home in self.nuxt:
            yield from self.nuxt[home].aliases.items()
        elif self._uses(home, "nitro"):
            source = joined(home, str(self._settings(home, "nitro").get("srcDir") or ""))
            yield from {"~": source, "@": source, "~~": home, "@@": home}.items()
        if self._uses(home, "vue", "@vue/cli-service"):
            yield "@", joined(home, "src")

    def _uses(self, home: str, tool: str, package: str = "") -> bool:
        manifest = self._manifests.get(home, {})
        lists = (as_object(manifest.get(key)) for key in ("dependencies", "devDependencies"))
        is_listed = any((package or tool) in listed for listed in lists)
        return is_listed or tool in dict(self._configs.get(home, ()))

    def _settings(self, home: str, tool: str) -> Json:
        path = dict(self._configs.get(home, ())).get(tool)
        return self._read(path).settings() if path else {}

    @cached_property
    def _configs(self) -> dict[str, list[tuple[str, str]]]:
        """The tools and their files, by the folder that they govern."""
        configs = defaultdict(list)
        for path in self.listing.files_in(""):
            if ("config" in path or "webpack" in path) and (
                named := _CONFIG.fullmatch(name_of(path))
            ):
                tool, home = named[1] or named[2], folder_of(path)
                if tool in ("webpack", "vite", "rollup"):  # often kept in `build/` or `config/`
                    home = next((one for one in ancestors_of(path) if one in self._manifests), home)
                configs[home].append((tool, path))
        return dict(configs)


def _plain(name: str) -> str:
    """A name that was written as a regular expression, as `_Alias` spells it."""
    if pattern := _PREFIX_PATTERN.fullmatch(name):
        return pattern[1].replace("\\", "") + (pattern[2] or "*")
    return name
