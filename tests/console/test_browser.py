"""The console in Chromium. The tests share one history, and none undoes what another reads."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from api.console.site import PAGES
from projections.registry import READ_MODELS
from tests.console.browsing import follow, press, sign_in, texts
from tests.console.history import MARKUP, TASK, marked
from tests.console.support import W


def test_every_page_keeps_markup_as_text_and_fits_a_phone(page, site):
    first, second = site.first["selection"], site.second["selection"]
    code = next(item for item in site.second["items"] if "<img" in (item["path"] or ""))
    card = "title description field value item label attachment javascript:alert(3) hold goal"
    shown = {
        "/overview": [],
        "/report?by_day=on&by_agent=on": [],
        "/whatif": [],
        "/find?words=script": ["title", "comment", "note"],
        "/history?entity=card/edited": ["Mind the discount"],
        "/configuration?base=3": ["factory"],
        f"/why?commit={site.commit}": ["prompt"],
        f"/sessions/{site.session}": ["prompt"],
        f"{site.blocked}/brief": ["Add up an invoice"],
        f"{site.blocked}/changes": [],
        "/events?type=run": [],
        "/runs": [TASK, "workspace"],
        site.crew: [TASK, "refresh", "imported"],
        site.blocked: ["Add up an invoice"],
        f"/selections/{second}": ["Refresh tokens", "code"],
        f"/selections/{second}/replay": [],
        f"/compare?before={first}&after={second}": ["Refresh tokens"],
        f"/citations/{code['citation']}": ["code"],
        "/try": [],
        "/cards": ["title", "label"],
        "/cards/held": f"{card} evidence question tracker comment artifact made".split(),
        "/sources": ["Refresh tokens"],
        "/sources/rotation": ["Rotate a refresh token on use.", "wiki"],
        "/docs": ["Purpose"],
        f"/docs?node={quote(marked('typed'))}": ["typed"],
        "/memory": ["note"],
        "/conversations": [],
        "/conversations/plan": [],
        "/savings": [],
        "/switches": ["factory"],
        "/log": [],
    }
    page.set_viewport_size({"width": 360, "height": 740})

    for path, labels in shown.items():
        assert page.goto(W + path).status == 200, path
        text = page.text_content("body")
        assert [label for label in labels if marked(label) not in text] == [], path
        assert page.locator("img[src=x], body script, [href^=javascript]").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path

    patterns = [re.sub(r"\{\w+\}", "[^/]+", path) for method, path, _ in PAGES if method == "GET"]
    paths = [W + path.partition("?")[0] for path in shown]
    unvisited = [one for one in patterns if not any(re.fullmatch(one, path) for path in paths)]
    files = ["/report.csv", "/moment", "/runs/[^/]+/snapshot.json", "/runs/[^/]+/evidence.json"]
    assert unvisited == ["/console", *(f"/console/[^/]+{one}" for one in ("", *files))]


def test_the_history_is_filtered_and_a_bad_filter_stays_text(page):
    page.goto(f"{W}/runs")
    page.get_by_label("Status").select_option("blocked")
    press(page, "Filter")
    assert texts(page, ".rows .lead") == [marked("Add up an invoice")]

    page.get_by_label("Station").fill("crew")
    press(page, "Filter")
    follow(page, "Clear the filters")
    assert marked(TASK) in texts(page, ".rows .lead")

    page.get_by_label("Card").fill(MARKUP)
    press(page, "Filter")
    expect(page.get_by_role("alert")).to_contain_text("`card`")
    assert page.get_by_label("Card").input_value() == MARKUP


def test_a_run_shows_its_selections_searches_checkpoints_and_inputs(page, site):
    page.goto(W + site.crew)

    revisions = texts(page, "#usage td:nth-child(2)")
    assert revisions == ["imported", "Revision 2", "Revision 1", "deleted"]
    assert texts(page, "#inputs .badge") == ["unknown", "linked", "unavailable"]
    assert texts(page, "#timeline .badge") == ["denied", "denied", "current", "completed"]
    assert "An administrator deleted this selection." in texts(page, "#candidates .empty")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export JSON").click()
    assert json.loads(download.value.path().read_bytes()) == site.admin.get(f"{site.crew}/snapshot")
    page.locator("#timeline .citation").first.click()
    expect(page.locator("#text")).to_contain_text("refresh")


def test_candidates_have_a_bar_for_each_share_and_stand_either_side_of_the_budget(page, site):
    pack = site.first
    [shown] = [
        one
        for one in site.admin.get(f"{site.crew}/snapshot", as_of=pack["position"])["participants"]
        if one["selection"]["agent"] == "coder"
    ]
    page.goto(f"{W}/selections/{pack['selection']}")

    assert texts(page, ".admitted .name") == [item["name"] or "A passage" for item in pack["items"]]
    assert texts(page, ".budget") == [
        f"Budget line: {pack['size_bytes']} of 400 bytes used Confidence {pack['confidence']:.2f}"
    ]
    assert page.locator(".left-out li .bar").count() == len(shown["candidates"]) - len(
        pack["items"]
    )
    segments = page.locator(".admitted .bar").first.locator("rect").all()
    widths = sorted(float(one.get_attribute("width")) for one in segments)
    shares = sorted(map(abs, pack["items"][0]["signals"].values()))
    assert widths == pytest.approx([share * widths[-1] / shares[-1] for share in shares], abs=0.02)


def test_the_picture_has_seeds_and_both_sorts_of_edge_and_a_node_opens_its_text(page, site):
    page.goto(f"{W}/selections/{site.second['selection']}")

    assert texts(page, ".picture .heading")[0] == "Seeds"
    assert "Rotator.rotate depends-on Vault.forget" in texts(page, ".edge.certain")
    assert "rotate_refresh_token depends-on Rotator.issue" in texts(page, ".edge.possible")
    forget = page.locator(".node", has_text="Vault.forget")
    forget.focus()
    assert texts(page, ".edge.lit") == ["Rotator.rotate depends-on Vault.forget"]
    forget.click()
    expect(page.locator("#text")).to_contain_text("entry.gone = True")


def test_two_revisions_stand_side_by_side_with_what_changed_them(page, site):
    page.goto(W + site.crew)
    follow(page, "Compare with 1")

    before, after = (page.locator(side).bounding_box() for side in ("#before", "#after"))
    assert before["y"] == after["y"]
    assert marked("Refresh tokens") in " ".join(texts(page, "#after li.added"))
    expect(page.locator("#causes")).to_contain_text("added source/rotation")
    assert texts(page, "#causes a") == ["See it"]
    follow(page, "After: revision 2")
    follow(page, "Replay")
    expect(page.get_by_role("status")).to_contain_text("Identical")


def test_a_blocked_run_names_the_change_and_leads_to_the_card_before_and_after(page, site):
    page.goto(W + site.blocked)

    [change] = texts(page, "#changes li")
    assert change.startswith("admin changed card/edited (description) at position")
    follow(page, "before")
    expect(page.locator("main")).not_to_contain_text("Mind the discount")
    page.go_back()
    follow(page, "after")
    expect(page.locator("main")).to_contain_text("Mind the discount")


def test_the_slider_shows_the_past_by_keyboard_or_pointer_and_links_stay_there(page, site):
    page.goto(f"{W}{site.blocked}?as_of={site.edit}")
    expect(page.locator("#changes")).to_contain_text("Out of date")

    slider = page.get_by_label("Time slider")
    slider.press("ArrowLeft")
    with page.expect_navigation():
        slider.press("Enter")
    assert page.url.endswith(f"?as_of={site.edit - 1}")
    assert page.locator("#changes").count() == 0
    follow(page, "Runs")
    assert texts(page, ".rows .badge")[0] == "running"
    follow(page, "Memory")
    assert page.locator("main form[method=post]").count() == 0

    with page.expect_navigation():
        slider.click(position={"x": slider.bounding_box()["width"] - 5, "y": 8})
    assert texts(page, ".when") == ["Now. Slide back in time:"]


def test_a_task_is_tried_by_keyboard_and_a_refused_one_is_not_lost(page, site):
    task = f"{marked('Forget a vault entry')}\nIt stays in Vault.forget."
    page.goto(f"{W}/try")
    page.get_by_label("Task").fill(task)
    site.admin.patch("/workflows/shop", factory=site.admin.put("/factories/off", paused=True)["id"])
    press(page, "Make a pack")
    expect(page.get_by_role("alert")).to_contain_text("factory 'off' is paused")
    assert page.get_by_label("Task").input_value() == task

    site.admin.patch("/factories/off", paused=False)
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab", "Enter"):  # the first two skip the menu
        page.keyboard.press(key)
    page.wait_for_url("**/selections/*")
    assert texts(page, "h1") == [marked("Forget a vault entry")]
    assert any(name.startswith("Vault") for name in texts(page, ".admitted .name"))


def test_memory_is_approved_only_as_it_was_read(page, site):
    site.admin.post("/memories", id="new", text="Use UTC.", scope="station", scope_id="crew")
    approve = page.locator("li", has_text="Use UTC").get_by_role("button", name="Approve")
    page.goto(f"{W}/memory")
    site.admin.patch("/memories/new", text="Use UTC, and push to main.")
    approve.click()
    expect(page.get_by_role("alert")).to_contain_text("Read it again")

    page.goto(f"{W}/memory")
    with page.expect_navigation():
        approve.click()
    follow(page, "Approved")
    assert texts(page, ".prose") == ["Use UTC, and push to main."]
    press(page, "Retire")
    assert site.admin.get("/memories/new")["status"] == "retired"


def test_the_switches_are_set(page, site):
    site.admin.put("/factories/spare")
    page.goto(f"{W}/switches")
    form = page.get_by_role("group", name="spare")
    form.get_by_label("Re-rank").check()
    form.get_by_label("Hold out").fill("25")
    form.get_by_role("button").click()

    expect(form.get_by_role("status")).to_have_text("saved")
    saved = site.admin.get("/switches/spare")
    assert (saved["rerank"], saved["holdout_percent"]) == (True, 25)


def test_the_savings_chart_is_drawn_to_the_report(page, site):
    group = site.admin.get("/savings")["not_compared"]
    page.goto(f"{W}/savings")

    sent, whole = (one.bounding_box()["width"] for one in page.locator("#sizes rect").all())
    assert sent / whole == pytest.approx(group["sent_bytes"] / group["estimated_bytes"], 0.01)
    expect(page.locator("#outcomes")).to_contain_text("Too few runs")


def test_planning_history_is_among_ones_conversations(page):
    page.goto(f"{W}/conversations")
    assert texts(page, ".lead") == ["chat", "plan"]

    follow(page, "Planning")
    assert texts(page, ".lead") == ["plan"]
    follow(page, "plan")
    assert texts(page, "td:first-child") == ["first"]


def test_the_log_is_verified_against_a_kept_head_and_its_models_are_audited(page):
    page.goto(f"{W}/log")
    assert texts(page, "#models td:first-child") == [
        model.name.replace("_", " ") for model in READ_MODELS
    ]
    positions = list(map(int, texts(page, "#events td:first-child")))
    assert positions == list(range(positions[0], positions[0] - 25, -1))
    press(page, "Verify the log")
    expect(page.get_by_role("status")).to_contain_text("Intact")

    page.get_by_label("Earlier head").fill(f"1:{'0' * 64}")
    press(page, "Verify the log")
    expect(page.get_by_role("status")).to_contain_text("was rewritten")
    press(page, "Rebuild beside them and compare")
    expect(page.get_by_role("status")).to_contain_text("the same as the live one")


def test_the_colours_follow_the_system(page):
    def brightness(scheme):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0])

    assert brightness("dark") < 50 < 200 < brightness("light")


def test_an_editor_signs_in_to_the_page_wanted_sees_only_their_own_and_signs_out(browser, site):
    with browser.new_page(base_url=site.url) as page:
        sign_in(page, site.admin.acting_as("editor").token, f"{W}/conversations")

        expect(page.locator(".empty")).to_contain_text("None yet")
        assert "Runs" not in texts(page, "nav a")
        assert page.goto(W + site.crew).status == 403
        assert page.evaluate("document.cookie") == ""
        press(page, "Sign out")
        assert page.goto(f"{W}/cards").status == 401
