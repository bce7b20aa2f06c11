"""Tokens for the tests: renewed ones, and ones as the first format stored them."""

import os

from domain.access import token
from domain.identity import digest
from domain.log.envelope import Scope
from tests.support import SCOPE


def renewed(caller, **fields):
    """The same token's calls under a new secret, which has been used once."""
    after = caller.holding(caller.post("/v1/tokens/renew", **fields)["token"])
    after.get("/v1/position")
    return after


def released_token(store, subject):
    """An administrator's token whose event says no more than those of the first format."""
    organization, id = SCOPE.organization, os.urandom(8).hex()
    secret = f"satchel_{id}{os.urandom(24).hex()}{organization.encode().hex()}"
    issued = token.TokenIssued(digest(secret.encode()), token.Caller(organization, subject))
    writer, now = store.services.writer, store.services.now()
    with writer.writing():
        writer.append(Scope(organization, ""), token.stream(id), [issued], "owner", now)
    return secret
