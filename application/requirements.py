"""The knowledge that a station requires, and whether its worker could be given it."""

from collections.abc import Iterator, Mapping

from application.readable import Readable
from application.setting import Setting
from domain.configuration import Requirement
from domain.knowledge import SOURCE
from domain.values import DAY_SECONDS
from projections.catalog import Filter


def missing_knowledge(setting: Setting, refs: Mapping[str, str]) -> Iterator[str]:
    if setting.station.requires:
        readable = Readable(setting, setting.roster[0], setting.current_pins(refs).maps)
        for needed in setting.station.requires:
            if not _is_met(readable, needed):
                age = (
                    ""
                    if needed.max_age_days is None
                    else f" at most {needed.max_age_days} days old"
                )
                yield needed.kind + age


def _is_met(readable: Readable, needed: Requirement) -> bool:
    """A withdrawn page meets nothing. One in a repository has no date, and so meets no age."""
    workspace, wiki, days = readable.setting.workspace, readable.library.wiki, needed.max_age_days
    current = [page for page in wiki.pages if not (page.is_blank or wiki.withdrawal(page))]
    if days is None and any(page.repository and page.type == needed.kind for page in current):
        return True
    since = None if days is None else int(workspace.time.timestamp()) - days * DAY_SECONDS
    sources = {page.source for page in current}
    return any(
        entry.id in sources
        for collection in readable.collections
        for entry in workspace.entries(SOURCE, Filter(collection, needed.kind, since))
    )
