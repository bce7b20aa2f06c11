"""Double clicks in Chromium, where the second click may come before or after the next page."""

from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from api.http.serve import beside
from tests.calls import Api, admin_token
from tests.console.support import W

COUNT_FORMS = """
    sessionStorage.sent ??= 0;
    addEventListener("submit", () => sessionStorage.sent++);
"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture
def site(store):
    with beside(store.services) as url, httpx.Client(base_url=url, timeout=60) as http:
        admin = Api(http, admin_token(store.services))
        admin.put("")
        for id in ("unread", "read"):  # the newest is shown first
            admin.post("/memories", id=id, text="Use UTC.")
        yield SimpleNamespace(url=url, admin=admin)


@pytest.fixture
def page(browser, site):
    with browser.new_page(base_url=site.url) as page:
        page.add_init_script(COUNT_FORMS)
        page.goto(f"{W}/memory")
        page.get_by_label("Token").fill(site.admin.token)
        with page.expect_navigation():
            page.get_by_role("button").click()
        yield page


def click(page, count):
    """One click where the pointer is. A browser counts those of a double click as 1 and 2."""
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


def forms_sent(page):
    """Since signing in. The browser counts them, so none is still on its way to being counted."""
    return int(page.evaluate("sessionStorage.sent")) - 1


def statuses(site):
    return [note["status"] for note in site.admin.get("/memories")["items"]][::-1]


def test_a_double_click_whose_second_click_meets_the_next_note_leaves_it_alone(page, site):
    approve = page.get_by_role("button", name="Approve").first
    approve.hover()
    with page.expect_navigation():
        click(page, 1)
    approve.hover()  # waits until the next note's button takes clicks

    click(page, 2)

    assert (forms_sent(page), statuses(site)) == (1, ["approved", "proposed"])


def test_a_page_that_has_just_appeared_takes_no_click_on_a_form(page, site):
    """Two taps, or two clicks that the browser does not count as a pair."""
    approve = page.get_by_role("button", name="Approve").first
    approve.hover()
    clock = page.context.new_cdp_session(page)
    clock.send("Animation.enable")
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})  # the next page stays new
    with page.expect_navigation():
        click(page, 1)
    page.evaluate(PAINTED)

    click(page, 1)

    assert (forms_sent(page), statuses(site)) == (1, ["approved", "proposed"])


@pytest.mark.parametrize(
    ("path", "button", "outcome"),
    [
        ("/memory", "Approve", "For the workspace default · unread"),
        ("/switches", "Save", "saved"),
        ("/try", "Make a pack", "What the agent read"),
        ("/log", "Verify the log", "Intact"),
        ("/log", "Rebuild beside them and compare", "the same as the live one"),
        ("/runs", "Sign out", "Token"),
    ],
)
def test_a_double_click_sends_a_form_once(page, site, path, button, outcome):
    site.admin.put("/repositories/shop")
    page.goto(W + path)
    for box in page.locator("textarea").all():
        box.fill("Rotate the refresh token")

    with page.expect_navigation():
        page.get_by_role("button", name=button).first.dblclick(delay=10)

    expect(page.locator("main")).to_contain_text(outcome)
    assert (forms_sent(page), page.get_by_role("alert").count()) == (1, 0)
