"""Services, the modules within them, and the outside systems that they use."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from domain.maps.clues import Container, Need, Outside, Service
from domain.packs.corpus import Relation, Shape
from domain.text.paths import Purpose, ancestors_of, folder_of, name_of
from projections.graph.components.component import Component, Survey, declared
from projections.graph.linking.resolved_clues import Finding

ROOT_MODULE = "."


class Homes:
    """Which service a file is in: the one whose folder is nearest above it."""

    def __init__(self, components: Iterable[Component]) -> None:
        services = [one for one in components if one.shape == Shape.SERVICE]
        services.sort(key=lambda one: (one.name != name_of(one.folder or ""), one.name))
        self._by_folder = {one.folder: one for one in reversed(services)}

    def around(self, folder: str) -> Component | None:
        return next(filter(None, map(self._by_folder.get, (folder, *ancestors_of(folder)))), None)

    def name_for(self, path: str) -> str:
        return home.name if (home := self.around(folder_of(path))) else ""


def survey_services(survey: Survey, purposes: Sequence[Purpose]) -> Homes:
    named = _services(survey)
    homes, built = Homes(survey.components.values()), set(named)
    code = (Purpose.SOURCE, Purpose.TEST)
    for folder in {
        folder_of(p) for p, use in zip(survey.paths, purposes, strict=True) if use in code
    }:
        service = homes.name_for(f"{folder}/")
        survey.add(Component(Shape.MODULE, folder or ROOT_MODULE, folder=folder, service=service))
    for found in survey.findings:
        # One compose file may build the image that another only runs.
        if isinstance(clue := found.clue, Container) and clue.name not in built:
            system = survey.add(declared(Shape.OUTSIDE_SYSTEM, clue.system, found))
            named.setdefault(clue.name, system)
    # A Python package may have the name of an npm package, and yet be no dependency of it.
    declarations = {
        (_format_of(survey, one), one.clue.name)
        for one in survey.findings
        if isinstance(one.clue, Service | Container)
    }
    for found in survey.findings:
        kind = _format_of(survey, found)
        match found.clue:
            case Need(service=service, other=other) if (
                service in named and (kind, other) in declarations
            ):
                survey.tie(
                    found, _use_of(survey, named[other]), named[other], source=named[service]
                )
            case Outside(name=name, is_host=True) if (host := _host(name)) in named:
                survey.tie(found, _use_of(survey, named[host]), named[host], certain=False)
            case Outside(name=name, is_host=is_host) if "." in name or not is_host:
                system = survey.add(Component(Shape.OUTSIDE_SYSTEM, name))
                survey.tie(found, Relation.USES_EXTERNAL, system)
    return homes


def _services(survey: Survey) -> dict[str, str]:
    """Add them, and give each one's key by every name that it has.

    Where a compose file builds a package, it is one service, which takes its folder's name
    or else the name that it runs as.
    """
    found = [(one.clue, one) for one in survey.findings if isinstance(one.clue, Service)]
    named: dict[str, str] = {}
    at_folder: dict[str, str] = {}
    for clue, one in sorted(found, key=lambda pair: _precedence(pair[0])):
        if clue.folder in at_folder and not clue.is_deployed:
            known = survey.components[key := at_folder[clue.folder]]
            aliases, summary = (*known.aliases, clue.name), known.summary or clue.summary
            survey.components[key] = replace(known, aliases=aliases, summary=summary)
        elif clue.name in named and clue.is_deployed:
            continue
        else:
            name = f"{clue.name} ({clue.folder})" if clue.name in named else clue.name
            service = declared(Shape.SERVICE, name, one)
            key = survey.add(replace(service, folder=clue.folder, summary=clue.summary))
            at_folder.setdefault(clue.folder, key)
        named.setdefault(clue.name, key)
    return named


def _precedence(service: Service) -> tuple[bool, bool]:
    return service.name != name_of(service.folder), not service.is_deployed


def _format_of(survey: Survey, found: Finding) -> str:
    return survey.paths[found.file].rpartition(".")[2].replace("yaml", "yml")


def _host(name: str) -> str:
    """`payments.shop.svc.cluster.local` is `payments`."""
    return name.partition(".")[0] if name.endswith((".svc", ".local", ".internal")) else name


def _use_of(survey: Survey, key: str) -> Relation:
    is_service = survey.components[key].shape == Shape.SERVICE
    return Relation.DEPENDS_ON if is_service else Relation.USES_EXTERNAL
