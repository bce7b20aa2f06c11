"""Where a Nuxt project keeps its folders, and which projects are its layers."""

import re
from collections.abc import Mapping
from functools import cached_property

from domain.text.paths import ancestors_of, folder_of, joined
from infrastructure.languages.config_files import Json, as_list, as_object
from infrastructure.languages.javascript.listing import Listing

_COMPONENT_FOLDERS = ["~/components/islands", "~/components/global", "~/components"]
_OF_AN_APP = re.compile(
    r"app\.(vue|config\.\w+)"
    r"|(assets|components|composables|layouts|middleware|pages|plugins|stores|utils)/.+",
    re.IGNORECASE,
)


class NuxtProject:
    def __init__(self, listing: Listing, home: str, settings: Json) -> None:
        self.home, self.settings = home, settings
        self.shared = joined(home, str(as_object(settings.get("dir")).get("shared", "shared")))
        self._listing = listing

    @cached_property
    def source(self) -> str:
        if source := self.settings.get("srcDir"):
            return joined(self.home, str(source))
        app = joined(self.home, "app")
        return app if any(map(_OF_AN_APP.fullmatch, self._listing.files_in(app))) else self.home

    @cached_property
    def server(self) -> str:
        """Nuxt 3 keeps it with the other source, and Nuxt 4 at the root."""
        if server := self.settings.get("serverDir"):
            return joined(self.home, str(server))
        inner = joined(self.source, "server")
        return inner if self._listing.files_in(inner) else joined(self.home, "server")

    @cached_property
    def aliases(self) -> dict[str, str]:
        roots = {"~": self.source, "@": self.source, "~~": self.home, "@@": self.home}
        layers = joined(self.home, "layers")
        return {**roots, "#shared": self.shared, "#server": self.server, "#layers": layers}

    @cached_property
    def component_folders(self) -> dict[str, Json]:
        """Each with its options."""
        listed = self.settings.get("components", True)
        if isinstance(listed, dict) and "path" not in listed:
            listed = listed.get("dirs", True)
        entries = as_list(_COMPONENT_FOLDERS if listed is True else listed)
        folders = (as_object(one) or {"path": one} for one in entries)
        return {self.place(one["path"]): one for one in folders if one.get("path")}

    def place(self, written: object) -> str:
        """A folder as the settings spell it."""
        head, _, rest = str(written).partition("/")
        if head in self.aliases:
            return joined(self.aliases[head], rest)
        return joined(self.source, str(written))


def layers_at(folder: str, projects: Mapping[str, NuxtProject]) -> list[NuxtProject]:
    """The application that a folder is part of, and then the layers that it extends."""
    around = [projects[home] for home in (folder, *ancestors_of(folder)) if home in projects]
    applications = (_layers(outer, projects) for outer in reversed(around))
    return next((layers for layers in applications if around[0] in layers), [])


def _layers(application: NuxtProject, projects: Mapping[str, NuxtProject]) -> list[NuxtProject]:
    layers = [application]
    for layer in layers:
        own = [home for home in projects if folder_of(home) == joined(layer.home, "layers")]
        listed = (as_list(one)[:1] for one in as_list(layer.settings.get("extends")))
        extended = [joined(layer.home, str(one)) for first in listed for one in first]
        found = map(projects.get, dict.fromkeys((*sorted(own, reverse=True), *extended)))
        layers += [one for one in found if one and one not in layers]
    return layers
