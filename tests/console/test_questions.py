"""History's pages in Chromium, on both stores."""

import json
import re

from playwright.sync_api import expect

from api.console.picture import LABEL_CHARACTERS, labels
from tests.console.browsing import follow, press, sign_in, texts
from tests.console.history import marked
from tests.console.proxy import behind_nginx
from tests.console.support import W


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_bytes().decode()


def test_the_front_page_has_charts_whose_columns_lead_to_their_runs(page):
    page.goto(W)
    assert len(page.locator(".columns").all()) == 4
    assert texts(page, "#missed code") == ["<i>.py"]

    with page.expect_navigation():
        page.locator("rect.blocked").click()

    assert texts(page, ".rows .lead") == [marked("Add up an invoice")]
    expect(page.locator(".rows")).to_contain_text("Superseded by card/edited")


def test_a_report_is_grouped_keeps_a_wrong_date_and_is_downloaded(page, site):
    page.goto(f"{W}/report")
    page.get_by_role("checkbox", name="station").check()
    page.get_by_label("Since").fill("last week")
    press(page, "Total")
    expect(page.get_by_role("alert")).to_contain_text("`since` is 'last week'")
    expect(page.get_by_role("checkbox", name="station")).to_be_checked()

    page.get_by_label("Since").fill("7d")
    press(page, "Total")

    assert texts(page, "td:first-child") == ["crew", "default", "Total"]
    assert downloaded(page, "Download CSV") == site.admin.get("/report/csv", by="station")["csv"]


def test_a_session_tells_its_story_and_its_commit_says_why(page, site):
    page.goto(f"{W}/runs")
    follow(page, "its session")

    [first, second] = texts(page, ".turn:has(.prose)")
    told = r"keeps the old token.*the pack.*auth/tokens.py.*read auth/tokens.py:1-9.*edited <i>.py"
    assert re.search(told, first)
    assert second.startswith("now add tests for that")
    follow(page, site.commit[:12])
    assert len(texts(page, ".prose")) == 1
    expect(page.locator("main")).to_contain_text("auth/tokens.py")


def test_a_run_leads_to_its_brief_its_cards_history_and_its_evidence(page, site):
    page.goto(W + site.blocked)
    assert json.loads(downloaded(page, "Signed evidence")) == site.admin.get(
        f"{site.blocked}/evidence"
    )

    follow(page, "a brief")
    assert page.text_content("pre") == site.admin.get(f"{site.blocked}/brief")["text"]
    page.goto(f"{W}/cards/edited")
    follow(page, "version 2")
    assert texts(page, ".revision:first-of-type ins") == ["+" + marked("Mind the discount")]


def test_a_link_to_a_removed_card_leads_to_its_history(page, site):
    site.admin.put("/cards/gone", title="Gone")
    site.admin.delete("/cards/gone")

    page.goto(f"{W}/cards/gone")

    assert texts(page, ".revision .badge") == ["removed", "added"]


def test_whatif_keeps_a_wrong_file_and_then_shows_what_would_come_in(page):
    page.goto(f"{W}/whatif")
    page.get_by_label("Budget").fill("20000")
    page.get_by_label("configuration").fill("factories: [")
    press(page, "Try it")
    expect(page.get_by_role("alert")).to_contain_text("line")
    assert page.get_by_label("configuration").input_value() == "factories: ["

    page.get_by_label("configuration").fill("")
    press(page, "Try it")

    assert "added" in texts(page, "main .badge")


def test_the_search_box_marks_its_words_and_finds_runs_by_their_title(page):
    page.goto(f"{W}/overview")
    page.get_by_label("Search everything").fill("invoice")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    assert texts(page, "#found mark") == ["invoice"]
    assert texts(page, ".rows .lead") == [marked("Add up an invoice")] * 2


def test_a_list_is_counted_and_paged_both_ways_with_the_newest_first(page, site):
    (many := site.admin.within("many")).put("")
    for number in range(60):
        many.post(f"{many.start(f'c{number}', f'Card {number}')}/finish")

    for section, older, newer in (
        ("cards", "Older", "Newer"),
        ("runs", "Older runs", "Newer runs"),
    ):
        page.goto(f"/console/many/{section}")
        first = texts(page, ".lead")
        expect(page.locator(".pager")).to_contain_text(f"60 {section}")
        follow(page, older)
        assert first + texts(page, ".lead") == [f"Card {n}" for n in reversed(range(60))]
        assert page.locator(".slider [type=hidden]").count() == 0
        follow(page, newer)
        assert texts(page, ".lead") == first


def test_the_slider_tells_the_time_as_it_moves_and_stops_at_the_workspaces_start(page, site):
    page.goto(f"{W}/cards")
    slider = page.get_by_label("Time slider")

    slider.press("Home")

    expect(page.locator(".when")).to_have_text(re.compile(r"^\d{4}-.* UTC$"))
    with page.expect_navigation() as opened:
        slider.press("Enter")
    assert opened.value.status == 200


def test_no_form_is_offered_to_one_who_cannot_send_it(browser, site):
    with browser.new_page(base_url=site.url) as page:
        sign_in(page, site.admin.acting_as("auditor", workspaces=["default"]).token)
        for path in ("switches", "try", "memory", "log"):
            page.goto(f"{W}/{path}")
            offered = texts(page, "main form[method=post] button")
            assert offered == ["Rebuild beside them and compare"] * (path == "log"), path


def test_the_console_works_behind_an_https_proxy(browser, site, tmp_path):
    with (
        behind_nginx(site.url, tmp_path) as url,
        browser.new_page(base_url=url, ignore_https_errors=True) as page,
    ):
        sign_in(page, site.admin.token, f"{W}/whatif")
        page.get_by_label("Budget").fill("20000")
        press(page, "Try it")

        expect(page.get_by_role("status")).to_contain_text("Would differ")
        assert page.url == f"{url}{W}/whatif"
        assert [one["secure"] for one in page.context.cookies()] == [True]
        follow(page, "Overview")
        page.get_by_label("Time slider").press("Home")
        expect(page.locator(".when")).to_contain_text("UTC")


def test_long_labels_that_end_alike_keep_what_tells_them_apart():
    end = "/management/commands/tests/test_models.py"
    shown = labels([f"django/contrib/auth{end}", f"django/contrib/admin{end}", "short.py"])

    assert ("auth" in shown[0], "admin" in shown[1], shown[2]) == (True, True, "short.py")
    assert max(map(len, shown)) <= LABEL_CHARACTERS
