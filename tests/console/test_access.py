"""Who gets into the console, and what they may do there."""

import re

import httpx
import pytest
from starlette.testclient import TestClient

from api.console.door import Door
from api.console.site import PAGES, SECTIONS
from api.http.app import create_app
from api.settings import read_settings

W = "/console/default"
ADDRESSES = [
    (method, re.sub(r"\{\w+\}", "default", path).replace("/runs/default", "/runs/run"))
    for method, path, _ in PAGES
]


@pytest.fixture
def browser(api):
    return TestClient(api.http.app, "http://localhost:8420")


def sign_in(browser, token):
    """Gives the value that the session's forms carry."""
    page = browser.post("/", data={"token": f" {token}\n"})
    return re.search(r'name="csrf" value="(\w+)"', page.text)[1]


def test_every_page_and_form_needs_a_session_and_is_under_the_policy(browser):
    answers = [browser.request(method, path) for method, path in ADDRESSES]

    assert {answer.status_code for answer in answers} == {401}
    for answer in [*answers, browser.get("/")]:
        assert 'name="token"' in answer.text
        assert answer.headers["content-security-policy"].startswith("default-src 'none';")
        assert "unsafe" not in answer.headers["content-security-policy"]


def test_every_form_needs_its_own_sessions_value_and_origin(api, browser):
    others = sign_in(browser, api.acting_as("admin").token)
    own, head = sign_in(browser, api.token), api.get("/v1/position")["head"]
    form = {"holdout_percent": "5", "version": "0"}

    for path in ["/sign-out", *(path for method, path in ADDRESSES if method == "POST")]:
        for csrf, origin in (("", 8420), ("é", 8420), (others, 8420), (own, 3000)):
            headers = {"Origin": f"http://localhost:{origin}"}
            answer = browser.post(path, data=form | {"csrf": csrf}, headers=headers)
            assert answer.status_code == 403
    assert api.get("/v1/position")["head"] == head
    assert browser.post(f"{W}/switches/default", data=form | {"csrf": own}).is_success


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_kept_from_scripts_other_sites_and_the_api(api, browser, scheme):
    headers = {"Origin": f"{scheme}://localhost:8420"}
    answer = browser.post("/", data={"token": api.token}, headers=headers, follow_redirects=False)

    cookie, *flags = answer.headers["set-cookie"].split("; ")
    assert {"HttpOnly", "SameSite=lax"} <= set(flags)
    assert ("Secure" in flags) == (scheme == "https")
    assert browser.get("/v1/workspaces", headers={"Cookie": cookie}).status_code == 401


def test_the_console_answers_only_at_an_address_or_a_name_that_it_was_given(store):
    hosts = read_settings({"SATCHEL_CONSOLE_HOSTS": "Satchel.test, other.test"}).console_hosts
    browser = TestClient(create_app(store.services, door=Door(hosts)))
    known = ["localhost", "127.0.0.1:8420", "[::1]:8420", "satchel.test:443", "other.test"]
    unknown = ["rebound.test", "localhost.rebound.test", "127.0.0.1.rebound.test", "[", ""]

    statuses = [browser.get("/", headers={"Host": host}).status_code for host in known + unknown]

    assert statuses == [200] * len(known) + [403] * len(unknown)


def test_signing_in_leads_nowhere_but_the_console(api, browser):
    def onward(wanted):
        form = {"token": api.token, "next": wanted}
        return browser.post("/", data=form, follow_redirects=False).headers["location"]

    assert onward(f"{W}/runs?status=blocked") == f"{W}/runs?status=blocked"
    assert {onward("//elsewhere.test"), onward("https://elsewhere.test/console/")} == {"/console"}


def test_a_wrong_token_or_an_attempts_does_not_sign_in_and_a_revoked_one_signs_out(api, browser):
    attempt = api.post(f"{api.start()}/attempts")["token"]
    refused = [browser.post("/", data={"token": one}).status_code for one in ("wrong", attempt)]
    assert (refused, list(browser.cookies)) == ([401, 403], [])

    issued = api.post("/v1/tokens", role="auditor")
    sign_in(browser, issued["token"])
    api.delete(f"/v1/tokens/{issued['id']}")
    assert browser.get(f"{W}/runs").status_code == 401


@pytest.mark.parametrize("role", ["editor", "harness", "auditor"])
def test_a_role_may_do_in_the_console_what_it_may_in_the_api(api, browser, role):
    run, holder = api.start(), api.acting_as(role)
    api.post("/memories", id="note", text="Use UTC.")
    form = {"csrf": sign_in(browser, holder.token), "decision": "approve", "version": "1"}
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
        is_refused = browser.request(method, W + path, data=form).status_code == 403
        assert is_refused == (holder.send(*call).status_code == 403), path


def test_a_workspace_that_a_token_may_not_enter_is_neither_listed_nor_found(api, browser):
    api.within("payroll").put("")
    sign_in(browser, api.acting_as("admin", workspaces=["default"]).token)

    assert "payroll" not in browser.get(W).text
    statuses = {browser.get(f"/console/payroll/{one.path}").status_code for one in SECTIONS}
    assert statuses == {404}


def test_an_empty_workspace_says_what_to_do_next_on_each_page(api, browser):
    sign_in(browser, api.token)

    for section in {one.path for one in SECTIONS} - {"switches", "log"}:
        assert re.search(r'class="empty">[^<]+<code>', browser.get(f"{W}/{section}").text), section


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/runs?as_of=99999", 422, "has not come that far"),
        ("/runs?as_of=soon", 422, "`as_of`"),
        ("/runs?card=%00", 422, "NUL"),
        ("/runs?as_of=0", 404, "looking at the past"),
        ("/runs/none", 404, "There is no run"),
        ("/compare", 422, "before"),
        ("/nothing/here", 404, "There is no page"),
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(api, browser, address, status, cause):
    sign_in(browser, api.token)

    answer = browser.get(W + address)

    assert (answer.status_code, cause in answer.text) == (status, True)


def test_ui_prints_a_link_that_signs_in_once_and_stops_cleanly(satchel, store):
    with satchel.start("ui", "--no-browser") as process, httpx.Client(timeout=60) as browser:
        try:
            link = process.stdout.readline().strip()
            first = browser.get(link, follow_redirects=True)
            again = browser.get(link, follow_redirects=True)
            stranger = httpx.get(link, timeout=60)
        finally:
            process.terminate()

    assert "Nothing here yet" in first.text
    assert again.text == first.text
    assert (stranger.status_code, "works once" in stranger.text) == (401, True)
    assert (process.returncode, store.events()) == (0, [])
