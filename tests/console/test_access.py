"""Who gets into the console, and what they may do there."""

import re

import httpx
import pytest
from starlette.testclient import TestClient

from api.console.auth import ConsoleAuth
from api.console.site import PAGES, SECTIONS
from api.http.app import create_app
from api.settings import read_settings
from tests.console.support import W, sign_in

ADDRESSES = [
    (method, re.sub(r"\{\w+\}", "default", path).replace("/runs/default", "/runs/run"))
    for method, path, _ in PAGES
]


def test_every_page_and_form_needs_a_session_and_is_under_the_policy(client):
    answers = [client.request(method, path) for method, path in ADDRESSES]

    assert {answer.status_code for answer in answers} == {401}
    for answer in [*answers, client.get("/")]:
        assert 'name="token"' in answer.text
        assert answer.headers["content-security-policy"].startswith("default-src 'none';")
        assert "unsafe" not in answer.headers["content-security-policy"]


def test_every_form_needs_its_own_sessions_value_and_origin(api, client):
    others = sign_in(client, api.acting_as("admin").token)
    own, head = sign_in(client, api.token), api.get("/v1/position")["head"]
    form = {"holdout_percent": "5", "version": "0"}

    for path in ["/sign-out", *(path for method, path in ADDRESSES if method == "POST")]:
        for csrf, origin in (("", 8420), ("é", 8420), (others, 8420), (own, 3000)):
            headers = {"Origin": f"http://localhost:{origin}"}
            answer = client.post(path, data=form | {"csrf": csrf}, headers=headers)
            assert answer.status_code == 403
    assert api.get("/v1/position")["head"] == head
    assert client.post(f"{W}/switches/default", data=form | {"csrf": own}).is_success


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_kept_from_scripts_other_sites_and_the_api(api, client, scheme):
    headers = {"Origin": f"{scheme}://localhost:8420"}
    answer = client.post("/", data={"token": api.token}, headers=headers, follow_redirects=False)

    cookie, *flags = answer.headers["set-cookie"].split("; ")
    assert {"HttpOnly", "SameSite=lax"} <= set(flags)
    assert ("Secure" in flags) == (scheme == "https")
    assert client.get("/v1/workspaces", headers={"Cookie": cookie}).status_code == 401


def test_the_console_answers_only_at_an_address_or_a_name_that_it_was_given(store, monkeypatch):
    monkeypatch.setenv("SATCHEL_CONSOLE_HOSTS", "Satchel.test, other.test")
    hosts = read_settings().console_hosts
    client = TestClient(create_app(store.services, console_auth=ConsoleAuth(hosts)))
    known = ["localhost", "127.0.0.1:8420", "[::1]:8420", "satchel.test:443", "other.test"]
    unknown = ["rebound.test", "localhost.rebound.test", "127.0.0.1.rebound.test", "[", ""]

    statuses = [client.get("/", headers={"Host": host}).status_code for host in known + unknown]

    assert statuses == [200] * len(known) + [403] * len(unknown)


def test_signing_in_leads_nowhere_but_the_console(api, client):
    def onward(wanted):
        form = {"token": api.token, "next": wanted}
        return client.post("/", data=form, follow_redirects=False).headers["location"]

    assert onward(f"{W}/runs?status=blocked") == f"{W}/runs?status=blocked"
    assert {onward("//elsewhere.test"), onward("https://elsewhere.test/console/")} == {"/console"}


def test_a_wrong_token_or_an_attempts_does_not_sign_in_and_a_revoked_one_signs_out(api, client):
    attempt = api.post(f"{api.start()}/attempts")["token"]
    refused = [client.post("/", data={"token": one}).status_code for one in ("wrong", attempt)]
    assert (refused, list(client.cookies)) == ([401, 403], [])

    issued = api.post("/v1/tokens", role="auditor")
    sign_in(client, issued["token"])
    api.delete(f"/v1/tokens/{issued['id']}")
    assert client.get(f"{W}/runs").status_code == 401


@pytest.mark.parametrize("role", ["editor", "harness", "auditor"])
def test_a_role_may_do_in_the_console_what_it_may_in_the_api(api, client, role):
    run, holder = api.start(), api.acting_as(role)
    api.post("/memories", id="note", text="Use UTC.")
    form = {"csrf": sign_in(client, holder.token), "decision": "approve", "version": "1"}
    form |= {"holdout_percent": "5", "repository": "none", "task": "Anything"}
    pairs = [
        (("GET", "/runs"), ("GET", "/runs")),
        (("GET", run), ("GET", f"{run}/snapshot")),
        (("GET", f"{run}/snapshot.json"), ("GET", f"{run}/snapshot")),
        (("GET", "/cards/card"), ("GET", "/cards/card")),
        (("GET", "/savings"), ("GET", "/savings")),
        (("POST", "/try"), ("POST", "/tasks")),
        (("POST", "/memory/note"), ("POST", "/memories/note/approve")),
        (("POST", "/switches/default"), ("PUT", "/switches/default")),
        (("POST", "/log/verify"), ("POST", "/v1/verify")),
    ]

    for (method, path), call in pairs:
        is_refused = client.request(method, W + path, data=form).status_code == 403
        assert is_refused == (holder.send(*call).status_code == 403), path


def test_a_workspace_that_a_token_may_not_enter_is_neither_listed_nor_found(api, client):
    api.within("payroll").put("")
    sign_in(client, api.acting_as("admin", workspaces=["default"]).token)

    assert "payroll" not in client.get(W).text
    statuses = {client.get(f"/console/payroll/{one.path}").status_code for one in SECTIONS}
    assert statuses == {404}


def test_ui_prints_a_link_that_signs_in_once_and_stops_cleanly(satchel, store):
    with satchel.start("ui", "--no-browser") as process, httpx.Client(timeout=60) as client:
        try:
            link = process.stdout.readline().strip()
            first = client.get(link, follow_redirects=True)
            again = client.get(link, follow_redirects=True)
            stranger = httpx.get(link, timeout=60)
        finally:
            process.terminate()

    assert "Nothing here yet" in first.text
    assert again.text == first.text
    assert (stranger.status_code, "works once" in stranger.text) == (401, True)
    assert (process.returncode, store.events()) == (0, [])
