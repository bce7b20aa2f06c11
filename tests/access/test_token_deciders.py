"""The rules of a token's life, with no store."""

import pytest
from msgspec.structs import replace

from domain.access.lifecycle import Presented, complete_renewal, issue, revoke, start_renewal
from domain.access.token import (
    TOKEN,
    AttemptOf,
    Caller,
    RenewalStarted,
    Role,
    Secret,
    TokenIssued,
    TokenRenewed,
    TokenRevoked,
    bearer_of,
)
from domain.errors import Forbidden, Invalid, NotFound, Unauthenticated
from tests.runs.deciders.given import NOW, later, recorded

OWNER = Caller(organization="default", subject="owner")
ANN = Caller(organization="default", subject="ann", workspaces=("shop",))
AGENT = replace(
    ANN,
    role=Role.ATTEMPT,
    attempt=AttemptOf(run="run", attempt="att", agent="lead", role="leader"),
)
ISSUED = TokenIssued(hash="new", caller=ANN, shares_conversations=False)
REPLACING = RenewalStarted(hash="new", replaces=Secret("earlier", "earlier-hash"))


def given(id, *events, **issued):
    """Ann's token after these events. Its first secret has the hash `ID-hash`."""
    first = replace(ISSUED, hash=f"{id}-hash", **issued)
    return TOKEN.fold(recorded(event, f"token/{id}") for event in (first, *events))


def presented(token):
    return Presented(f"{token.id}-hash", token)


def test_the_stores_owner_issues_a_token_that_need_not_expire():
    assert issue(OWNER, ANN, "new", None, NOW) == [ISSUED]


def test_a_token_expires_when_asked_and_no_later_than_its_issuer():
    issuer = bearer_of(given("own", expires_at=later(60)))

    assert issue(issuer, ANN, "new", None, NOW) == [replace(ISSUED, expires_at=later(60))]
    assert issue(issuer, ANN, "new", later(30), NOW) == [replace(ISSUED, expires_at=later(30))]
    with pytest.raises(Forbidden, match="cannot issue one that outlives it"):
        issue(issuer, ANN, "new", later(61), NOW)
    with pytest.raises(Invalid, match="which has passed"):
        issue(issuer, ANN, "new", NOW, NOW)


@pytest.mark.parametrize("workspaces", [None, ("shop", "bank")])
def test_a_token_issues_none_that_reaches_further(workspaces):
    with pytest.raises(Forbidden, match="more workspaces than itself"):
        issue(bearer_of(given("own")), replace(ANN, workspaces=workspaces), "new", None, NOW)


def test_an_attempts_token_depends_on_the_secret_that_issued_it():
    assert issue(bearer_of(given("own")), AGENT, "new", None, NOW) == [
        replace(ISSUED, caller=AGENT, depends_on=Secret("own", "own-hash"))
    ]


def test_the_old_secret_works_until_the_new_one_is_first_used():
    started = start_renewal(presented(given("own")), "new", None, NOW)
    waiting = given("own", *started)
    completed = complete_renewal(waiting, "new", None, NOW)
    renewed = given("own", *started, TokenRenewed("new"))

    assert (started, completed) == ([RenewalStarted("new")], [("own", TokenRenewed("new"))])
    assert [waiting.accepts(hash, NOW) for hash in ("own-hash", "new")] == [True, False]
    assert [renewed.accepts(hash, NOW) for hash in ("own-hash", "new")] == [False, True]
    assert complete_renewal(renewed, "new", None, NOW) == []


@pytest.mark.parametrize(
    "own",
    [given("own", TokenRevoked()), given("own", TokenRenewed("x")), given("own", expires_at=NOW)],
    ids=["revoked", "renewed", "expired"],
)
def test_a_secret_that_no_longer_works_starts_no_renewal(own):
    with pytest.raises(Unauthenticated):
        start_renewal(presented(own), "new", None, NOW)


def test_a_renewal_is_completed_only_by_its_own_secret_on_a_live_token():
    started = RenewalStarted("new")

    assert complete_renewal(given("own", started), "other", None, NOW) == []
    assert complete_renewal(given("own", started, TokenRevoked()), "new", None, NOW) == []
    assert complete_renewal(given("own", started, expires_at=NOW), "new", None, NOW) == []


def test_a_replaced_token_may_have_expired_and_is_revoked_and_inherited_from():
    earlier = given("earlier", expires_at=NOW)

    assert start_renewal(presented(given("own")), "new", presented(earlier), NOW) == [REPLACING]
    assert complete_renewal(given("own", REPLACING), "new", earlier, NOW) == [
        ("earlier", TokenRevoked()),
        ("own", TokenRenewed("new", inherited=("earlier",))),
    ]


@pytest.mark.parametrize(
    ("replaces", "cause"),
    [
        (Presented("guess", None), "is unknown"),
        (Presented("guess", given("earlier")), "is unknown"),
        (presented(given("earlier", TokenRevoked())), "renewed or revoked"),
        (presented(given("own")), "the one that is calling"),
        (presented(given("earlier", caller=OWNER)), "not one of your subject"),
        (presented(given("earlier", caller=AGENT)), "not one of your subject"),
    ],
)
def test_only_another_token_of_the_same_person_can_be_replaced_and_by_its_secret(replaces, cause):
    with pytest.raises(Invalid, match=cause):
        start_renewal(presented(given("own")), "new", replaces, NOW)


def test_nothing_is_inherited_from_a_token_that_was_renewed_meanwhile():
    with pytest.raises(Unauthenticated, match="has since been renewed or revoked"):
        complete_renewal(given("own", REPLACING), "new", given("earlier", TokenRenewed("x")), NOW)


def test_a_token_is_revoked_once():
    assert revoke(ANN, "own", given("own")) == [TokenRevoked()]
    assert revoke(ANN, "own", given("own", TokenRevoked())) == []


@pytest.mark.parametrize("token", [None, given("it", caller=OWNER), given("it", caller=AGENT)])
def test_a_wider_token_or_an_attempts_looks_like_one_that_does_not_exist(token):
    with pytest.raises(NotFound, match="no token 'it'"):
        revoke(ANN, "it", token)
