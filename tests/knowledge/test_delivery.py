"""Pages as they reach an agent: by pack, manifest and search, from sources and from a map."""

import re

import pytest

from api.checkouts.client import open_checkout
from application.audit.erasing import Erase, erase
from application.packs.citations import OpenCitation, open_citation
from tests.knowledge.support import EXAMPLE, page, stems
from tests.support import TODAY, Repo

TASK = "Rotate the refresh token"


def adr(title, status, decision="Do so."):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


def pages_in(pack):
    return [item for item in pack.items if item.kind == "page"]


def test_governing_pages_lead_the_pack_in_a_quarter_of_it_and_are_not_repeated(store, shop):
    store.ingest(EXAMPLE)

    pack = store.pack(shop, TASK)

    made = store.checkout_client.manifest(None, TASK, today=TODAY)
    assert [(one.path, one.reason) for one in pack.items[:3]] == [
        (one.path, one.reason) for one in made.selected
    ]
    assert "the higher tier wins" in pack.block
    assert pack.block.count("A leaked table") == 1
    assert "Rotator.rotate" in [item.name for item in pack.items]
    cited = store.call(open_citation, OpenCitation(pack.items[0].citation))
    assert cited.text == (EXAMPLE / made.selected[0].path).read_text()

    tight = store.pack(shop, TASK, budget_bytes=3200)
    assert 0 < sum(item.size_bytes for item in pages_in(tight)) <= 800
    assert (tight.omitted["page"], tight.size_bytes <= 3200) == (2, True)


def test_a_page_too_long_to_lead_whole_is_shown_by_its_decision(store, shop):
    text = adr("Refresh tokens", "Accepted", "Burn after use.") + "\n## Notes\n\n" + "word " * 900

    [item] = pages_in(store.pack(shop.write({"docs/adr/1.md": text}), TASK))

    assert (item.name, item.lines) == ("Decision (project decision)", (7, 9))


def test_decision_records_are_the_repositorys_decisions_and_dead_pages_reach_nobody(
    store, shop, tmp_path
):
    shop.write(
        {
            "docs/adr/0001-keep.md": adr("Keep the refresh token", "Superseded by 2", "DEAD"),
            "docs/adr/0002-burn.md": adr("Rotate the refresh token", "Accepted"),
            "docs/adr/template.md": adr("Refresh title", "Accepted"),
            "wiki/old.md": page("pattern", TASK, "DEAD", status="deprecated"),
        }
    )
    dead = {
        "patterns/stale.md": page("pattern", TASK, "DEAD", review_after="2026-01-01"),
        "patterns/_inbox/new.md": page("pattern", TASK, "DEAD"),
        "patterns/broken.md": f"---\ntitle: ]a\n---\n{TASK} DEAD",
    }
    store.ingest(Repo(tmp_path / "corpus").write(dead).path, shop.path / "docs/adr")
    checkout = open_checkout(store.settings, shop.path, None)

    made, pack = store.checkout_client.manifest(checkout, TASK, today=TODAY), store.pack(shop, TASK)

    assert [(one.stem, one.reason) for one in made.selected] == [
        ("0002-burn", "project match: shop")
    ]
    assert [item.path for item in pages_in(pack)] == ["docs/adr/0002-burn.md"]
    assert "DEAD" not in pack.block
    assert store.checkout_client.search(checkout, "dead", today=TODAY).results == ()
    earlier = store.checkout_client.search(checkout, "dead", today=TODAY.replace(year=2025))
    assert [hit.path for hit in earlier.results] == ["patterns/stale.md"]


def test_a_map_adds_code_navigation_and_nothing_else(store, shop):
    store.ingest(EXAMPLE)
    checkout = open_checkout(store.settings, shop.path, None)
    without = store.checkout_client.manifest(None, "rotate the vault")

    made = store.checkout_client.manifest(checkout, "rotate the vault")

    [block] = made.code_navigation
    assert (block.repo, block.symbols_matched) == ("shop", 6)
    assert [(one.path, one.symbol_count) for one in block.files] == [
        ("auth/tokens.py", 4),
        ("auth/vault.py", 2),
    ]
    assert without.code_navigation == ()
    assert (made.selected, made.excluded) == (without.selected, without.excluded)


def test_a_collection_that_names_a_repository_serves_no_other(store, shop, tmp_path):
    other = Repo.create(tmp_path / "other").write_shop()
    store.ingest(EXAMPLE, collection="private", repository="shop")

    assert [bool(pages_in(store.pack(repo, TASK))) for repo in (shop, other)] == [True, False]
    checkout = open_checkout(store.settings, other.path, None)
    assert stems(store.checkout_client.manifest(checkout, TASK)) == []
    assert store.checkout_client.search(checkout, "thief").results == ()


@pytest.mark.both_stores
def test_a_decision_saved_over_http_governs_until_it_is_superseded(api):
    fields = {"kind": "decision", "title": "Refresh tokens are single-use"}
    saved = api.put("/sources/meeting-3", **fields, text="Agreed at the review.")
    run = api.start()
    assert api.post(f"{run}/selections")["items"][0]["kind"] == "page"

    api.put("/sources/meeting-3", **fields, text="Status: superseded")

    assert api.post(f"{run}/checkpoints", at="after_answer")["verdict"] == "superseded"
    assert api.post("/manifest", task=TASK)["excluded"][0]["reason"] == "superseded"
    earlier = api.post(f"/manifest?as_of={saved['position']}", task=TASK)
    assert [one["source"] for one in earlier["selected"]] == ["meeting-3"]


def test_receipts_threads_and_lint_are_there_over_http(api):
    saved = api.put("/sources/bad", title="Bad", text="---\ntitle: ]a\n---\n")
    api.put("/sources/chat", title="Chat", text="---\nkind: chat-session\nsession: s1\n---\n")
    api.put("/sources/d", title="D", text=page("decision", decided_in="[[s1]]"))

    receipt = api.post("/receipts", manifest=(made := api.post("/manifest", task=TASK)))

    assert api.get(f"/receipts/{receipt['id']}")["manifest"] == made
    assert api.post("/receipts", manifest=made) == receipt
    assert api.post("/thread", id="s1")["neighbours"][0]["relation"] == "decided here"
    assert [(one["path"], one["line"]) for one in api.post("/lint")["findings"]] == [("bad", 2)]
    assert saved["warnings"][0].endswith("it will not be delivered")
    assert "one folder" in api.refusal(422, "POST", "/manifest", task=TASK, project="../x")


def test_an_erased_decision_record_governs_nothing(store, shop):
    shop.write({"docs/adr/refresh-token.md": adr("Rotate the refresh token", "Accepted")})
    assert pages_in(store.pack(shop, TASK))

    store.call(erase, Erase(repository="shop", path="docs/adr/refresh-token.md"))

    assert pages_in(store.pack(shop, TASK)) == []


def test_a_page_shown_in_part_keeps_its_exceptions_and_its_provenance(store, shop, tmp_path):
    body = "## Solution\n\nRotate the zeppelin.\n\n## Notes\n\n" + "word " * 900
    text = page(
        "pattern", TASK, f"Why.\n\n{body}", counterexamples=["Kiosks"], decided_in="[[pr-7]]"
    )
    store.ingest(Repo(tmp_path / "wiki").write({"patterns/p.md": text}).path)

    pack = store.pack(shop, TASK)

    assert "decided in: [[pr-7]]\ndoes not apply: Kiosks\n## Solution" in pack.block
    records = re.search(r"@@ \[.*\n(?=\n(Left out|Nothing was))", pack.block, re.DOTALL)[0]
    assert pack.size_bytes == len(records.encode())
    assert store.checkout_client.search(None, "zeppelin").results[0].counterexamples == ("Kiosks",)
