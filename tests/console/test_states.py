"""Pages of a store that is empty, long, erased or tampered with, and addresses that are wrong."""

import re
from html import unescape

import pytest

from api.console.pages.runs import LISTED_RUNS
from api.console.site import SECTIONS
from tests.console.support import W, sign_in


def test_an_empty_workspace_says_what_to_do_next_on_each_page(api, client):
    sign_in(client, api.token)

    always_filled = {"report", "whatif", "switches", "configuration", "events", "log"}
    for section in {one.path for one in SECTIONS} - always_filled:
        assert re.search(r'class="empty">[^<]+<code>', client.get(f"{W}/{section}").text), section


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
def test_a_bad_address_gets_a_page_that_names_the_cause(api, client, address, status, cause):
    sign_in(client, api.token)

    answer = client.get(W + address)

    assert (answer.status_code, cause in answer.text) == (status, True)


def test_a_run_with_no_map_no_knowledge_or_a_decision_has_its_page(api, client):
    sign_in(client, api.token)
    api.put("/switches/default", holdout_percent=100)
    run = api.start()
    selection = api.post(f"{run}/selections")["selection"]
    decision = api.post(f"{run}/decisions", kind="evaluator")["id"]
    api.post(f"{run}/decisions/{decision}/result", action="approve")
    api.patch("/stations/default", requires=[{"kind": "contract"}])

    page = client.get(W + run).text
    for phrase in ("held out", "baseline pack", "is empty", "was to approve", "Out of date"):
        assert phrase in page
    assert "read no map" in client.get(f"{W}/selections/{selection}").text
    assert "this knowledge: contract" in client.get(W + api.start("other")).text
    assert "Not compared: packs" in client.get(f"{W}/savings").text


def test_erased_text_leaves_every_page_that_a_run_leads_to(api, client):
    sign_in(client, api.token)
    api.put("/sources/rotation", title="Refresh tokens", text="Rotate the token of Blackbird.")
    run = api.start(title="Rotate the Blackbird token")
    api.post(f"{run}/selections")
    links = set(re.findall(r'href="(/console/[^"#]+)', client.get(W + run).text))

    def showing():
        pages = {link: client.get(unescape(link)) for link in links}
        assert {page.status_code for page in pages.values()} <= {200, 404, 410}
        return [link for link, page in pages.items() if "Blackbird" in page.text]

    assert showing()
    api.post("/erasures", containing="Blackbird")
    assert showing() == []
    assert client.get(W + run).status_code == 200


def test_a_long_history_goes_on_over_pages_that_keep_the_filter(api, client):
    sign_in(client, api.token)
    for number in range(LISTED_RUNS + 1):
        api.start(f"card-{number}", f"Task {number}")

    older = re.search(r'rel="next" href="(.+?)"', client.get(f"{W}/runs?status=running").text)[1]

    assert "status=running" in older
    assert re.findall(r"Task \d+", client.get(unescape(older)).text) == ["Task 0"]


def test_verification_shows_where_the_store_was_tampered_with(api, client, store):
    csrf = sign_in(client, api.token)
    store.sql(
        "UPDATE satchel_blobs SET body = NULL WHERE rowid = (SELECT max(rowid) FROM satchel_blobs)"
    )

    page = client.post(f"{W}/log/verify", data={"csrf": csrf}).text

    assert "does not verify" in page
    assert re.search(r"At position \d+, the blob was emptied", page)


def test_no_page_of_history_shows_another_workspace_or_a_conversation(api, client):
    (other := api.within("other")).put("")
    other.post(f"{other.start('blackbird', 'Catch the blackbird')}/usage", model="blackbird")
    api.put("/conversations/blackbird")
    sign_in(client, api.acting_as("auditor").token)
    paths = ("runs", "report?by_model=on", "report.csv?by_model=on", "find", "events", "cards")

    def showing(workspace):
        return [one for one in paths if "blackbird" in client.get(f"{workspace}/{one}").text]

    assert (showing("/console/other"), showing(W)) == (list(paths), [])
