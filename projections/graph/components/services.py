"""Services, the modules within them, and the outside systems that they use."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from domain.maps.clues import Container, Need, Outside, Service
from domain.packs.corpus import Relation, Shape
from domain.text.paths import Purpose, folder_of, name_of
from projections.graph.components.component import Component, ComponentCollector, declared
from projections.graph.linking.resolved_clues import ResolvedClue

ROOT_MODULE = "."


class ServiceFolders:
    """Which service a file is in: the one whose folder is nearest above it."""

    def __init__(self, components: Iterable[Component]) -> None:
        services = [one for one in components if one.shape == Shape.SERVICE]
        services.sort(key=lambda one: (one.name != name_of(one.folder or ""), one.name))
        self._by_folder: dict[str | None, Component | None] = {"": None}
        self._by_folder |= {one.folder: one for one in reversed(services)}

    def service_at(self, folder: str) -> Component | None:
        below = []
        while folder not in self._by_folder:
            below.append(folder)
            folder = folder_of(folder)
        self._by_folder.update(dict.fromkeys(below, service := self._by_folder[folder]))
        return service

    def service_name(self, path: str) -> str:
        return service.name if (service := self.service_at(folder_of(path))) else ""


def detect_services(collector: ComponentCollector, purposes: Sequence[Purpose]) -> ServiceFolders:
    named = _add_services(collector)
    folders, built = ServiceFolders(collector.components.values()), set(named)
    code = (Purpose.SOURCE, Purpose.TEST)
    for folder in {
        folder_of(p) for p, use in zip(collector.paths, purposes, strict=True) if use in code
    }:
        service = folders.service_name(f"{folder}/")
        collector.add(
            Component(
                shape=Shape.MODULE, name=folder or ROOT_MODULE, folder=folder, service=service
            )
        )
    for found in collector.clues:
        # One compose file may build the image that another only runs.
        if isinstance(clue := found.clue, Container) and clue.name not in built:
            system = collector.add(declared(Shape.OUTSIDE_SYSTEM, clue.system, found))
            named.setdefault(clue.name, system)
    # A Python package may have the name of an npm package, and yet be no dependency of it.
    declarations = {
        (_format_of(collector, one), one.clue.name)
        for one in collector.clues
        if isinstance(one.clue, Service | Container)
    }
    for found in collector.clues:
        kind = _format_of(collector, found)
        match found.clue:
            case Need(service=service, other=other) if (
                service in named and (kind, other) in declarations
            ):
                collector.add_edge(
                    found,
                    _relation_to(collector, named[other]),
                    named[other],
                    source=named[service],
                )
            case Outside(name=name, is_host=True) if (host := _host(name)) in named:
                collector.add_edge(
                    found, _relation_to(collector, named[host]), named[host], certain=False
                )
            case Outside(name=name, is_host=is_host) if "." in name or not is_host:
                system = collector.add(Component(Shape.OUTSIDE_SYSTEM, name))
                collector.add_edge(found, Relation.USES_EXTERNAL, system)
    return folders


def _add_services(collector: ComponentCollector) -> dict[str, str]:
    """Add the services, and return each one's key under every name that it has.

    Where a compose file builds a package, it is one service, which takes its folder's name
    or else the name that it runs as.
    """
    found = [(one.clue, one) for one in collector.clues if isinstance(one.clue, Service)]
    named: dict[str, str] = {}
    at_folder: dict[str, str] = {}
    for clue, one in sorted(found, key=lambda pair: _precedence(pair[0])):
        if clue.folder in at_folder and not clue.is_deployed:
            known = collector.components[key := at_folder[clue.folder]]
            aliases, summary = (*known.aliases, clue.name), known.summary or clue.summary
            collector.components[key] = replace(known, aliases=aliases, summary=summary)
        elif clue.name in named and clue.is_deployed:
            continue
        else:
            name = f"{clue.name} ({clue.folder or 'root'})" if clue.name in named else clue.name
            service = declared(Shape.SERVICE, name, one)
            key = collector.add(replace(service, folder=clue.folder, summary=clue.summary))
            at_folder.setdefault(clue.folder, key)
        named.setdefault(clue.name, key)
    return named


def _precedence(service: Service) -> tuple[int, bool, bool]:
    return service.rank, service.name != name_of(service.folder), not service.is_deployed


def _format_of(collector: ComponentCollector, found: ResolvedClue) -> str:
    path = collector.paths[found.file].removesuffix(".kts")
    return path.rpartition(".")[2].replace("yaml", "yml")


def _host(name: str) -> str:
    """`payments.shop.svc.cluster.local` is `payments`."""
    return name.partition(".")[0] if name.endswith((".svc", ".local", ".internal")) else name


def _relation_to(collector: ComponentCollector, key: str) -> Relation:
    is_service = collector.components[key].shape == Shape.SERVICE
    return Relation.DEPENDS_ON if is_service else Relation.USES_EXTERNAL
