"""The knowledge that a station requires, and whether its worker could be given it."""

from collections.abc import Iterator, Mapping

from application.core.session import Reading
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.entities.configuration import Requirement
from domain.entities.source import SOURCE
from domain.values import DAY_SECONDS
from projections.sql.catalog import Filter


def missing_knowledge(config: RunConfig, refs: Mapping[str, str]) -> Iterator[str]:
    if config.station.requires:
        readable = Readable(config, config.roster[0], config.current_pins(refs).maps)
        for needed in config.station.requires:
            if not _is_met(config.session, readable, needed):
                days = needed.max_age_days
                yield needed.kind if days is None else f"{needed.kind} at most {days} days old"


def _is_met(session: Reading, readable: Readable, needed: Requirement) -> bool:
    """Withdrawn pages do not count. A repository's page has no date, so it fails any age limit."""
    page_set, days = readable.knowledge.page_set, needed.max_age_days
    current = [page for page in page_set.pages if not (page.is_blank or page_set.withdrawal(page))]
    if days is None and any(page.repository and page.type == needed.kind for page in current):
        return True
    since = None if days is None else int(session.time.timestamp()) - days * DAY_SECONDS
    sources = {page.source for page in current}
    return any(
        entry.id in sources
        for collection in readable.collections
        for entry in session.entries(
            SOURCE, Filter(parent=collection, category=needed.kind, from_seconds=since)
        )
    )
