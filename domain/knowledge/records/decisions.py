"""What a decision says of itself, in frontmatter and text: its status, and what it retires."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from domain.knowledge.frontmatter import Frontmatter, scalars
from domain.knowledge.page import Page, Problem, slug
from domain.knowledge.records.names import number_in
from domain.knowledge.records.references import Referrer
from domain.knowledge.records.status import ENDED
from domain.knowledge.records.status_words import LABELS, MEANINGS, folded, is_filler, words_of
from domain.knowledge.records.written_status import UNREAD, status_of
from domain.text.paths import name_of

QUOTED_CHARACTERS = 60

_TABLES = ("adr", "meta", "metadata", "taxonomies")
_SUPERSEDES = ("supersedes", "supercedes", "replaces", "obsoletes")


class Statement(NamedTuple):
    line: int
    text: str


class DecisionText(Protocol):
    def statuses(self) -> list[Statement]:
        """What it gives as its status, and then any notice that it has ended."""

    def own_words(self) -> str:
        """All that it says, without markup, comments, code, or the options that it weighs."""


def as_decision(page: Page, front: Frontmatter, text: DecisionText) -> Page:
    """A status that cannot be understood is noted among the frontmatter's problems."""
    in_front = list(_statuses_in(front))
    # A key such as `state` may be the site's own, so one that is not understood comes last.
    unsure = [one for one in in_front[bool(front.text("status")) :] if not status_of(one.text)]
    statements = [*(one for one in in_front if one not in unsure), *text.statuses(), *unsure]
    names = (name_of(page.path), page.id, page.title)
    referrer = Referrer(page.path, next(filter(None, map(number_in, names)), None))
    retires = [
        *(name for value in _superseded_in(front) for name in referrer.listed(value)),
        *referrer.superseded_in("\n".join([*(one.text for one in in_front), text.own_words()])),
    ]
    return replace(
        page,
        status=_status(statements, page, front),
        number=referrer.number,
        retires=tuple(dict.fromkeys(retires)),
    )


def _status(statements: list[Statement], page: Page, front: Frontmatter) -> str:
    """The first that is given, unless any says that it has ended: people update only one."""
    meant = [(one, status) for one in statements if (status := status_of(one.text)) != ""]
    filed_as = MEANINGS.get(folded("".join(page.folders[-1:])).strip("_"))
    if ending := next((one for one in [*dict(meant).values(), filed_as] if one in ENDED), None):
        return ending
    if not meant:
        return ""
    statement, status = meant[0]
    if status is None:
        written = " ".join(statement.text.replace(UNREAD, "").split()).strip("*|: ")
        cause = (
            f"the status {written[:QUOTED_CHARACTERS]!r} is not understood"
            if slug(written) or (written and UNREAD not in statement.text)
            else "the status is only in code, struck text or unticked boxes"
        )
        message = f"{cause}: write one such as accepted, proposed, superseded or rejected"
        front.problems.append(Problem(statement.line, "STATUS", message, fatal=True))
    return status or ""


def _statuses_in(front: Frontmatter) -> Iterator[Statement]:
    """`status` itself, and then keys such as `state` and `statut`, or `deprecated: true`."""
    for key in sorted(front.fields, key=lambda key: key != "status"):
        words = words_of(key)
        if not LABELS.isdisjoint(words) and all(map(is_filler, words)):
            yield Statement(front.key_lines.get(key, 1), "\n".join(front.texts(key)))
        elif MEANINGS.get(key) in ENDED and front.text(key).lower() in ("true", "yes"):
            yield Statement(front.key_lines.get(key, 1), key)
    for table in (one for key in _TABLES for one in front.records(key)):
        yield Statement(front.key_lines.get("status", 1), "\n".join(scalars(table.get("status"))))


def _superseded_in(front: Frontmatter) -> Iterator[str]:
    for key in _SUPERSEDES:
        yield from scalars(front.fields.get(key))
    for link in (*front.records("relations"), *front.records("links")):
        if slug(str(link.get("type") or link.get("kind"))) in _SUPERSEDES:
            yield from scalars(link.get("target"))
