"""What became of the work: pull requests, and the trouble that followed."""

from typing import Annotated, Literal

from msgspec import Meta

from domain.entities.kind import Filing, Kind
from domain.identity import Id, short_id
from domain.text.paths import normal
from domain.values import Moment, Title, Value

FILED_FILES = 10_000
COMMIT_CHARACTERS = 7
"""A commit is looked up by this much of its id, since people abbreviate it."""


class PullRequest(Value, frozen=True):
    repository: Id
    files: tuple[str, ...]
    occurred_at: Moment
    card: Id | None = None
    run: Id | None = None
    commit: Id | None = None
    external_ref: str | None = None


class ProductionIssue(Value, frozen=True):
    card: Id
    occurred_at: Moment
    title: str = ""
    external_ref: str | None = None


class Revert(Value, frozen=True):
    card: Id
    occurred_at: Moment
    commit: Id | None = None
    external_ref: str | None = None


class Incident(Value, frozen=True):
    title: Title
    component: Title
    """A service's name, or a path prefix."""
    severity: Annotated[int, Meta(ge=1, le=5, description="1 is the worst")]
    occurred_at: Moment
    status: Literal["open", "resolved", "closed"] = "open"
    external_ref: str | None = None


def _by_card(one: ProductionIssue | Revert) -> Filing:
    return Filing(one.card, time=one.occurred_at)


def _by_card_and_commit(one: PullRequest) -> Filing:
    commit = one.commit and one.commit.lower()[:COMMIT_CHARACTERS]
    files = (short_id(one.repository, normal(path)) for path in one.files[:FILED_FILES] if one.run)
    return Filing(one.card, commit, one.occurred_at, one.run, tuple(dict.fromkeys(files)))


PULL_REQUEST = Kind("pull_request", PullRequest, _by_card_and_commit)
PRODUCTION_ISSUE: Kind[ProductionIssue] = Kind("production_issue", ProductionIssue, _by_card)
REVERT: Kind[Revert] = Kind("revert", Revert, _by_card)
INCIDENT = Kind("incident", Incident, lambda one: Filing(None, one.status, one.occurred_at))
