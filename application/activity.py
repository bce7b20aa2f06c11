"""What pull requests, trouble and incidents have to say about a task."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, time

from application.setting import Setting
from application.workspace import Reading
from domain.card import CARD
from domain.delivery import INCIDENT, PRODUCTION_ISSUE, PULL_REQUEST, REVERT
from domain.identity import Hash
from domain.pack.candidate import Subject, cite_node
from domain.pack.corpus import Address
from domain.pack.query import Activity, OpenIncident
from domain.pack.weights import RECENT_DAYS, TROUBLE_DAYS
from domain.paths import normal
from domain.values import DAY_SECONDS
from projections.catalog import Filter


def activity(setting: Setting, today: date) -> Activity:
    workspace, order = setting.workspace, setting.card.work_order
    siblings = [entry.id for entry in workspace.entries(CARD, Filter(order))] if order else []
    trouble = _window(today, TROUBLE_DAYS)
    troubled = {one.card for _, one in workspace.all(PRODUCTION_ISSUE, trouble)}
    troubled |= {one.card for _, one in workspace.all(REVERT, trouble)}

    def of_cards(cards: Iterable[str]) -> set[Address]:
        filters = (_window(today)._replace(parent=card) for card in cards)
        return {address for only in filters for address in _files(workspace, only)}

    return Activity(
        worked_on=of_cards({setting.card_id, *siblings}),
        recent=set(_files(workspace, _window(today, RECENT_DAYS))),
        troubled=of_cards(troubled),
    )


def open_incidents(
    workspace: Reading, today: date, generate: Callable[[str], Hash]
) -> Iterator[OpenIncident]:
    for entry, incident in workspace.all(INCIDENT, _window(today)._replace(category="open")):
        text = (
            f"Open incident on {incident.component}, severity {incident.severity}: {incident.title}"
        )
        citation, lines = cite_node(None, f"incident/{entry.id}"), (1, text.count("\n") + 1)
        subject = Subject(citation, "incident", None, None, entry.id, lines, blob=generate(text))
        yield OpenIncident(subject, incident.component, incident.severity)


def _files(workspace: Reading, only: Filter) -> Iterator[Address]:
    for _, pull_request in workspace.all(PULL_REQUEST, only):
        for path in pull_request.files:
            yield Address(pull_request.repository, normal(path))


def _window(today: date, days: int | None = None) -> Filter:
    """What occurred by the end of today and, given a number of days, no longer ago than that."""
    end = int(datetime.combine(today, time.max, UTC).timestamp())
    return Filter(
        from_seconds=None if days is None else end - days * DAY_SECONDS, until_seconds=end
    )
