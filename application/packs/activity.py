"""What pull requests, trouble and incidents have to say about a task."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, time

from application.core.session import Reading
from application.runs.run_config import RunConfig
from domain.entities.card import CARD
from domain.entities.delivery import INCIDENT, PRODUCTION_ISSUE, PULL_REQUEST, REVERT, PullRequest
from domain.identity import Hash
from domain.packs.candidate import Subject, cite_node
from domain.packs.corpus import Address
from domain.packs.query import Activity, OpenIncident
from domain.packs.weights import RECENT_DAYS, TROUBLE_DAYS
from domain.text.paths import normal
from domain.values import DAY_SECONDS
from projections.sql.catalog import Entry, Filter


def activity(config: RunConfig, today: date) -> Activity:
    session, order = config.session, config.card.work_order
    if not session.entries(PULL_REQUEST, limit=1):
        return Activity()
    related = session.entries(CARD, Filter(order) if order else Filter(id=config.card_id))
    worked_on = (
        pull_request
        for card in related
        for entry, pull_request in _of_card(session, card.id, today)
        if entry.position > card.created  # or it is of an earlier card with the same id
    )
    recent = (one for _, one in session.all(PULL_REQUEST, _window(today, RECENT_DAYS)))
    return Activity(
        worked_on=_files(worked_on),
        recent=_files(recent),
        troubled=_files(_troubled(session, today)),
    )


def _troubled(session: Reading, today: date) -> Iterator[PullRequest]:
    """The pull requests of cards with a production issue or a revert, removed cards included.

    If a card's id has been used again, trouble counts only for the card that it was reported on.
    """
    window, reported = _window(today, TROUBLE_DAYS), defaultdict(list)
    for entry, issue in session.all(PRODUCTION_ISSUE, window):
        reported[issue.card].append(entry.position)
    for entry, revert in session.all(REVERT, window):
        reported[revert.card].append(entry.position)
    for id, positions in reported.items():
        created = max((card.created for card in session.entries(CARD, Filter(id=id))), default=0)
        of_present_card = {position > created for position in positions}
        for entry, pull_request in _of_card(session, id, today):
            if (entry.position > created) in of_present_card:
                yield pull_request


def open_incidents(
    session: Reading, today: date, generate: Callable[[str], Hash]
) -> Iterator[OpenIncident]:
    for entry, incident in session.all(INCIDENT, _window(today)._replace(category="open")):
        text = (
            f"Open incident on {incident.component}, severity {incident.severity}: {incident.title}"
        )
        subject = Subject(
            citation=cite_node(None, f"incident/{entry.id}"),
            kind="incident",
            repository=None,
            path=None,
            name=entry.id,
            lines=(1, text.count("\n") + 1),
            blob=generate(text),
        )
        yield OpenIncident(subject, incident.component, incident.severity)


def _of_card(session: Reading, card: str, today: date) -> list[tuple[Entry, PullRequest]]:
    return session.all(PULL_REQUEST, _window(today)._replace(parent=card))


def _files(pull_requests: Iterable[PullRequest]) -> set[Address]:
    return {Address(one.repository, normal(path)) for one in pull_requests for path in one.files}


def _window(today: date, days: int | None = None) -> Filter:
    """What occurred by the end of today and, given a number of days, no longer ago than that."""
    end = int(datetime.combine(today, time.max, UTC).timestamp())
    return Filter(
        from_seconds=None if days is None else end - days * DAY_SECONDS, until_seconds=end
    )
