"""A sign-in has a secret of its own, and the server decides when it ends."""

import re
from datetime import timedelta

import httpx
import pytest
from starlette.testclient import TestClient

from api.clients.local import owner
from api.console.auth import ConsoleAuth
from api.http.app import create_app
from api.wiring import wire
from tests.calls import Server
from tests.console.support import W, sign_in
from tests.tokens import renewed

pytestmark = pytest.mark.both_stores

PAGE = f"{W}/cards"
COOKIE = "satchel-8420"


def status_with(client, cookie):
    """Of a page, in another browser that has a copy of the cookie."""
    other = TestClient(client.app, "http://localhost:8420")
    return other.get(PAGE, headers={"Cookie": f"{COOKIE}={cookie}"}).status_code


def new_cookie(client, token):
    client.cookies.clear()
    sign_in(client, token)
    return client.cookies[COOKIE]


def test_the_cookie_is_no_token_and_a_token_is_no_cookie(api, client, store):
    cookie = new_cookie(client, api.token)

    for secret in (cookie, cookie.replace("signin_", "satchel_")):
        api.holding(secret).refusal(401, "GET", "/v1/workspaces")
        assert client.post("/", data={"token": secret}).status_code == 401
    assert (status_with(client, cookie), status_with(client, api.token)) == (200, 401)
    assert cookie.encode() not in store.everything_stored()


def test_nothing_in_the_feed_makes_a_cookie(api, client):
    new_cookie(client, api.token)
    event = api.events()[-1]
    id, hash = event["subject"].partition("/")[2], event["data"]["hash"]

    forged = [hash, f"signin_{id}{hash[:48]}{b'default'.hex()}", "signin_", "signin_00"]

    assert {status_with(client, cookie) for cookie in forged} == {401}


def test_signing_out_ends_that_sign_in_and_neither_the_token_nor_its_others(api, client):
    other = new_cookie(client, api.token)
    client.cookies.clear()
    csrf, cookie = sign_in(client, api.token), client.cookies[COOKIE]

    client.post("/sign-out", data={"csrf": csrf})

    assert (status_with(client, cookie), status_with(client, other)) == (401, 200)
    assert api.get("/v1/workspaces")["items"]


def test_signing_in_again_ends_the_sign_in_whose_cookie_is_replaced(api, client):
    first = new_cookie(client, api.token)

    sign_in(client, api.acting_as("editor").token)

    assert (status_with(client, first), client.get(PAGE).status_code) == (401, 200)


def test_a_sign_in_and_its_end_hold_on_every_server_and_across_a_restart(served, satchel):
    first, api = served

    def page(server):
        return httpx.get(server.url + PAGE, headers=headers, timeout=60)

    answer = httpx.post(first.url, data={"token": api.token}, headers={"Host": "localhost"})
    headers = {"Host": "localhost", "Cookie": answer.headers["set-cookie"].partition(";")[0]}
    with Server(satchel) as second:
        csrf = re.search(r'name="csrf" value="(\w+)"', page(second).text)[1]
        assert page(first).status_code == 200
        httpx.post(f"{second.url}/sign-out", data={"csrf": csrf}, headers=headers, timeout=60)
    with Server(satchel) as restarted:
        assert (page(first).status_code, page(restarted).status_code) == (401, 401)


def test_a_sign_in_ends_after_twelve_hours_however_much_it_is_used(api, client, clock):
    cookie = new_cookie(client, api.token)

    clock.advance(hours=12, seconds=-1)
    assert status_with(client, cookie) == 200
    clock.advance(seconds=1)
    assert status_with(client, cookie) == 401


def test_so_does_the_local_owners(api, store, clock):
    console_auth = ConsoleAuth()
    client = TestClient(
        create_app(store.services, console_auth=console_auth), "http://localhost:8420"
    )
    client.get("/", params={"ticket": console_auth.new_ticket(owner("default"))})
    assert client.get(PAGE).status_code == 200

    clock.advance(hours=12)

    assert client.get(PAGE).status_code == 401


@pytest.mark.parametrize("ending", ["expired", "revoked", "renewed"])
def test_a_sign_in_ends_with_the_secret_that_made_it(api, client, clock, ending):
    expires_at = (clock() + timedelta(hours=1)).isoformat()
    issued = api.post("/v1/tokens", role="editor", expires_at=expires_at)
    cookie = new_cookie(client, issued["token"])
    assert status_with(client, cookie) == 200

    if ending == "expired":
        clock.advance(hours=1)
    elif ending == "revoked":
        api.delete(f"/v1/tokens/{issued['id']}")
    else:
        renewed(api.holding(issued["token"]))

    assert status_with(client, cookie) == 401


def test_a_sign_in_opens_its_own_tokens_conversations_only(api, client):
    own, other = (api.acting_as("editor", subject="me") for _ in range(2))
    own.put("/conversations/talk")

    for caller, status in ((own, 200), (other, 404)):
        sign_in(client, caller.token)
        assert client.get(f"{W}/conversations/talk").status_code == status


@pytest.mark.parametrize("later_cards", [0, 1])
def test_an_auditor_signs_in_and_out_though_an_event_cannot_be_read(api, store, later_cards):
    auditor = api.acting_as("auditor")
    api.put("/cards/damaged", title="Damaged")
    for number in range(later_cards):
        api.put(f"/cards/{number}", title="Whole")
    store.sql(
        "UPDATE satchel_log SET state = substr(state, 1, 40) "
        "WHERE originator_id LIKE '%card/damaged'"
    )
    client = TestClient(create_app(wire(store.settings)), "http://localhost:8420")

    answer = client.post("/", data={"token": auditor.token}, follow_redirects=False)

    assert answer.status_code == 303
    page = client.get(f"{W}/log").text
    csrf, cookie = re.search(r'name="csrf" value="(\w+)"', page)[1], client.cookies[COOKIE]
    client.post("/sign-out", data={"csrf": csrf})
    assert status_with(client, cookie) == 401
