from datetime import date

import msgspec
import pytest

from application.history import run_views
from application.packs import citations, selections, stored
from application.runs import status
from domain.errors import NotFound
from domain.runs.events import NewerMapNoted
from tests.support import SCOPE, Repo

TASK = "Rotate the refresh token"


def cited(pack, name):
    return next(item.citation for item in pack.items if item.name == name)


def test_the_same_task_again_reuses_the_selection_and_appends_nothing(store, shop):
    first, events = store.pack(shop, TASK), store.events()

    assert store.pack(shop, TASK) == first
    assert store.events() == events


def test_an_edit_that_changes_the_pack_gives_a_linked_revision(store, shop):
    first = store.pack(shop, TASK)
    second = store.pack(shop.edit("auth/tokens.py", "already expired", "lapsed"), TASK)

    usage = store.call(run_views.get_context_usage, status.GetRun(first.run))
    assert (second.run, second.revision) == (first.run, 2)
    assert [(s.id, s.revision, s.previous) for s in usage.selections] == [
        (second.selection, 2, first.selection),
        (first.selection, 1, None),
    ]


def test_an_edit_that_leaves_the_pack_alone_gives_no_revision(store, shop):
    first = store.pack(shop, "invoice discount")
    second = store.pack(shop.edit("auth/vault.py", "True", "1"), "invoice discount")

    assert (second.selection, second.revision) == (first.selection, 1)


def test_an_earlier_pack_is_shown_exactly_as_it_was(store, shop):
    first = store.pack(shop, TASK)
    (shop.path / "auth/tokens.py").unlink()
    store.pack(shop, TASK)

    assert store.call(stored.get_selection, stored.GetSelection(first.selection)) == first


def test_a_selection_holds_no_source_or_task_text(store, shop):
    store.pack(shop, f"{TASK}\nA remark about giraffes.")
    selection = store.events()[-1].event

    held = msgspec.json.encode(store.events()) + b"".join(
        store.services.blobs(SCOPE).read([selection.choice, selection.framing]).values()
    )
    assert b"Rotator.rotate" in held
    assert b"giraffes" not in held
    assert b"Swap a refresh token" not in held


def test_a_selection_keeps_200_candidates_and_counts_the_rest(store, repo):
    repo.write({f"w{n}.py": f"def polish_widget():\n    return {n}\n" for n in range(230)})

    pack = store.pack(repo, "polish widget", budget_bytes=10**6)

    assert (len(pack.items), pack.omitted) == (200, {"symbol": 30})


def test_a_run_keeps_its_map_and_notes_a_newer_one_until_asked_to_refresh(store, shop):
    first = store.pack(shop, TASK, today=None)
    newer = store.index(shop.edit("auth/tokens.py", "already expired", "lapsed"))

    kept = [store.call(selections.select, selections.Select(run=first.run)) for _ in range(2)]
    refreshed = store.call(selections.select, selections.Select(run=first.run, refresh=True))

    notes = [
        one.event.map.version for one in store.events() if isinstance(one.event, NewerMapNoted)
    ]
    assert kept == [first, first]
    assert notes == [newer.version]
    assert (refreshed.revision, refreshed.maps[0].version) == (2, newer.version)


def test_a_revision_is_read_on_the_day_of_its_commit(store, shop):
    assert store.pack(shop, TASK, rev="HEAD", today=None).date == date(2025, 1, 1)


def test_a_citation_holds_across_versions_and_opens_within_a_selection(store, shop):
    first = store.pack(shop, "invoice discount")
    second = store.pack(
        shop.edit("billing/invoices.py", "- discount", "* discount"), "invoice discount"
    )
    citation = cited(first, "invoice_total")

    def opened(selection):
        return store.call(citations.open_citation, citations.OpenCitation(citation, selection)).text

    assert cited(second, "invoice_total") == citation
    assert opened(None) == (shop.path / "billing/invoices.py").read_text()
    assert opened(first.selection).endswith("- discount\n")


def test_a_signature_opens_to_the_whole_symbol(store, shop):
    [item] = store.pack(shop, "invoice discount", budget_bytes=120).items

    text = store.call(citations.open_citation, citations.OpenCitation(item.citation)).text

    assert (item.form, text) == ("signature", (shop.path / "billing/invoices.py").read_text())


def test_what_was_never_delivered_does_not_open(store, shop):
    other = cited(store.pack(shop, TASK), "Rotator.rotate")
    selection = store.pack(shop, "invoice discount").selection

    with pytest.raises(NotFound, match=other):
        store.call(citations.open_citation, citations.OpenCitation(other, selection))


def test_the_citations_in_an_answer_are_told_from_invented_ones(store, shop):
    pack = store.pack(shop, TASK)
    real = cited(pack, "Rotator.rotate")
    answer = f"Exception: see [{real}], {real}, K7f3k2a9q:L40 and [Nabcdefgh]. Necessary."

    checked = store.call(citations.check_citations, citations.CheckCitations(pack.run, answer))

    assert (checked.delivered, checked.invented) == ((real,), ("K7f3k2a9q:L40", "Nabcdefgh"))


def test_two_repositories_in_folders_of_one_name_stay_apart(store, shop, tmp_path):
    other = Repo.create(tmp_path / "elsewhere" / "shop").write({"t.py": "def rotate_token(): ..."})

    ours, theirs = store.pack(shop, TASK), store.pack(other, TASK)

    assert ours.maps[0].repository == "shop" != theirs.maps[0].repository
    assert [item.path for item in theirs.items] == ["t.py"]
    assert store.pack(shop, TASK) == ours
