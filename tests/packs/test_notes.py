"""Approved memory leads a pack that comes without a brief."""

from application.history import replays
from tests.support import Repo

TASK = "Rotator.rotate keeps the old refresh token"


def approve(api, id, text, **scope):
    api.post("/memories", id=id, text=text, **scope)
    api.post(f"/memories/{id}/approve")


def test_the_narrowest_notes_lead_within_a_quarter_and_the_rest_are_counted(api, store, shop):
    store.pack(shop, TASK)
    api.post("/memories", text="Only proposed.")
    for n in range(30):
        approve(api, f"n{n}", f"Rule {n}: {'a long rule ' * 20}")
    approve(api, "own", "Amounts are whole cents.", scope="workflow", scope_id="shop")

    pack = store.pack(shop, TASK)

    notes = [one for one in pack.items if one.kind == "memory"]
    assert (pack.items[0].name, pack.items[: len(notes)]) == ("own", tuple(notes))
    assert sum(one.size_bytes for one in notes) <= 3000
    assert (len(notes) + pack.omitted["memory"], "Only proposed" in pack.block) == (31, False)
    api.post("/memories/own/retire")
    assert store.call(replays.replay, replays.Replay(pack.selection)).identical


def test_a_brief_holds_a_note_once_and_its_participants_packs_do_not(api):
    approve(api, "cents", "Amounts are whole cents.")
    run = api.start("card")

    brief = api.post(f"{run}/briefs")

    assert brief["text"].count("whole cents") == 1
    assert api.post(f"{run}/selections")["selection"] == brief["pack"]["selection"]
    assert "whole cents" in api.post(f"{run}/selections", agent="other")["block"]


def test_an_erased_note_leaves_the_packs_that_showed_it(api, store, shop):
    approve(api, "secret", "Ask in zanzibar.")
    assert "zanzibar" in store.pack(shop, TASK).block

    api.post("/erasures", entity="memory/secret")

    assert b"zanzibar" not in store.everything_stored()
    assert api.post("/v1/verify")["intact"]


def test_the_command_proposes_for_the_repository_here_and_decides(satchel, shop, tmp_path):
    other = Repo.create(tmp_path / "other").write({"a.py": "def rotate():\n    pass\n"}).commit("A")
    kept, refused = (satchel("memory", "propose", it, cwd=shop.path).stdout.strip() for it in "AB")

    assert satchel("memory", "approve", kept).stdout == f"{kept} is approved.\n"
    assert satchel("memory", "reject", refused).returncode == 0
    assert [one["id"] for one in satchel.json("memory")["items"]] == [kept]
    packs = [satchel("pack", TASK, cwd=one.path).stdout for one in (shop, other)]
    assert [kept in one for one in packs] == [True, False]
    assert satchel("memory", "retire", refused).returncode == 1
    satchel("memory", "retire", kept)
    assert kept in satchel("memory", "list", "--status", "retired").stdout
