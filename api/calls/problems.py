"""Refusals as HTTP problems (RFC 9457), and back again."""

from http import HTTPStatus

from msgspec import Struct

from domain import errors
from domain.errors import Refusal

MEDIA_TYPE = "application/problem+json"


class Malformed(errors.Invalid):
    """The message cannot be read at all."""


class TooFrequent(Refusal):
    pass


STATUSES: dict[type[Refusal], HTTPStatus] = {
    Malformed: HTTPStatus.BAD_REQUEST,
    errors.Unauthenticated: HTTPStatus.UNAUTHORIZED,
    errors.Forbidden: HTTPStatus.FORBIDDEN,
    errors.NotFound: HTTPStatus.NOT_FOUND,
    errors.Conflict: HTTPStatus.CONFLICT,
    errors.Gone: HTTPStatus.GONE,
    errors.Outdated: HTTPStatus.PRECONDITION_FAILED,
    errors.PastLimit: HTTPStatus(413),
    errors.Invalid: HTTPStatus(422),
    TooFrequent: HTTPStatus.TOO_MANY_REQUESTS,
    errors.Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
}


class Problem(Struct, frozen=True):
    type: str
    title: str
    status: int
    detail: str


def problem(status: int, detail: str) -> Problem:
    return Problem("about:blank", HTTPStatus(status).phrase, int(status), detail)


def problem_of(refusal: Refusal) -> Problem:
    statuses = (STATUSES[kind] for kind in type(refusal).__mro__ if kind in STATUSES)
    return problem(next(statuses, HTTPStatus.CONFLICT), str(refusal))


def refusal_of(status: int, detail: str) -> Refusal:
    kind = next((kind for kind, known in STATUSES.items() if known == status), Refusal)
    return kind.__new__(kind, detail)  # the message is made already, so `__init__` has no work
