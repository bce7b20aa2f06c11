"""The knowledge that a station requires, and whether its worker could be given it."""

from collections.abc import Iterator, Mapping

from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.entities.configuration import Requirement
from domain.entities.source import SOURCE
from domain.values import DAY_SECONDS
from projections.sql.catalog import Filter


def missing_knowledge(run_config: RunConfig, refs: Mapping[str, str]) -> Iterator[str]:
    if run_config.station.requires:
        readable = Readable(run_config, run_config.roster[0], run_config.current_pins(refs).maps)
        for needed in run_config.station.requires:
            if not _is_met(readable, needed):
                age = (
                    ""
                    if needed.max_age_days is None
                    else f" at most {needed.max_age_days} days old"
                )
                yield needed.kind + age


def _is_met(readable: Readable, needed: Requirement) -> bool:
    """A withdrawn page meets nothing. One in a repository has no date, and so meets no age."""
    session, page_set, days = (
        readable.run_config.session,
        readable.knowledge.page_set,
        needed.max_age_days,
    )
    current = [page for page in page_set.pages if not (page.is_blank or page_set.withdrawal(page))]
    if days is None and any(page.repository and page.type == needed.kind for page in current):
        return True
    since = None if days is None else int(session.time.timestamp()) - days * DAY_SECONDS
    sources = {page.source for page in current}
    return any(
        entry.id in sources
        for collection in readable.collections
        for entry in session.entries(SOURCE, Filter(collection, needed.kind, since))
    )
