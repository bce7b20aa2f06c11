import pytest

from application.audit.upkeep import catch_up
from application.knowledge.search import Search, search
from tests.support import Repo, Store

pytestmark = pytest.mark.both_stores

PRIVATE = "Quillfeather"
TASK = "Rotate the refresh token"


def assert_gone(api, store, bodies):
    """Neither the text nor the compressed bytes of what was erased are anywhere."""
    stored, left = (
        store.everything_stored(),
        {row[0] for row in store.sql("SELECT body FROM satchel_blobs")},
    )
    assert PRIVATE.lower().encode() not in stored.lower()
    assert set(bodies) - left
    assert not [body for body in set(bodies) - left if body in stored]
    assert api.post("/v1/verify")["faults"] == []
    assert api.post("/v1/read-models/audit")["differences"] == []


def bodies_in(store):
    assert PRIVATE.encode() in store.everything_stored()
    return [body for (body,) in store.sql("SELECT body FROM satchel_blobs")]


def test_a_text_leaves_every_place_that_it_had_reached(api, store, clock):
    text = f"{TASK}, says {PRIVATE}."
    api.patch("/stations/default", grants={"knowledge_search": True})
    api.put("/sources/note", title=text, text=text, kind="decision")
    api.put("/nodes/node", name=text)
    api.post("/memories", id="note", text=text)
    api.post("/memories/note/approve")
    first = api.put("/cards/card", title=TASK, fields={PRIVATE: "owner"})
    api.put("/cards/card", title=TASK)
    api.put("/cards/card/comments/c", text=text)
    api.post("/receipts", manifest=api.post("/manifest", task=TASK))
    run = api.start(id="run")
    pack = api.post(f"{run}/briefs")["pack"]
    api.post("/search", query=PRIVATE, run="run")
    api.post(f"{run}/imported-selections", text=text)
    bodies, end = bodies_in(store), api.events()[-1]["position"]

    planned = api.post("/erasures", containing=PRIVATE, dry_run=True)
    assert api.events(end) == []
    done = api.post("/erasures", containing=PRIVATE)

    assert (done["blobs"], done["removed"]) == (planned["blobs"], planned["removed"])
    assert {"comment/card/c", "memory/note", "node/node", "source/note"} <= set(done["removed"])
    assert_gone(api, store, bodies)
    api.refusal(410, "GET", "/cards/card", as_of=first["position"])
    api.refusal(410, "GET", f"/selections/{pack['selection']}")
    assert api.get(f"/selections/{pack['selection']}/replay")["causes"] == ["erased_content"]
    assert all(one["erased"] for one in api.get(f"{run}/snapshot")["participants"])
    assert api.get(f"{run}/timeline")["items"]
    assert api.post(f"/search?as_of={end}", query=TASK)["results"] == []
    assert [one["run"] for one in api.get("/readers", source="note")["items"]] == ["run", "run"]
    assert api.post(f"{run}/checkpoints")["verdict"] == "superseded"
    assert api.post(f"{api.start()}/briefs")["pack"]["items"] == []
    api.refusal(410, "PUT", "/sources/again", title="Again", text=text)


def test_an_erased_file_takes_its_derivatives_along_and_is_not_indexed_again(api, store, shop):
    untouched = store.pack(shop, "invoice discount")
    shop.write({"auth/keys.py": f'"""Ask {PRIVATE} for keys."""\n\ndef {PRIVATE}(token): ...\n'})
    assert PRIVATE in store.pack(shop, f"{TASK} with rotate keys").block
    assert PRIVATE in str(api.get("/repositories/shop/map/docs"))
    store.index(
        Repo(shop.path.with_name("copy")).write({"a.py": (shop.path / "auth/keys.py").read_text()})
    )
    bodies = bodies_in(store)

    api.post("/erasures", repository="shop", path="auth/keys.py")

    assert_gone(api, store, bodies)
    assert api.get(f"/selections/{untouched.selection}")["block"] == untouched.block
    for one in (store, Store(store.home, database_url=store.settings.database_url)):
        assert "def rotate(" in one.pack(shop.edit("README.md", "Shop", "Shop!"), TASK).block
    assert_gone(api, store, bodies)


def test_an_erased_source_is_not_ingested_again(api, store, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.md").write_text(f"# {PRIVATE}\n\n{TASK}.")
    (folder / "b.md").write_text("# Lunch\n\nSoup.")

    def ingest():
        return store.ingest(folder)

    ingest()
    api.post(f"{api.start()}/selections")
    bodies = bodies_in(store)
    [id] = [one["id"] for one in api.get("/sources")["items"] if one["title"] == PRIVATE]
    api.post("/erasures", entity=f"source/{id}")

    again = ingest()
    assert (again.added, again.unchanged, [one.reason for one in again.skipped]) == (
        0,
        1,
        ["erased"],
    )
    assert_gone(api, store, bodies)


def test_one_revision_can_be_erased_and_configuration_in_use_cannot(api):
    api.patch("/stations/default", instructions=PRIVATE)
    assert "Save it without" in api.refusal(409, "POST", "/erasures", containing=PRIVATE)

    api.patch("/stations/default", instructions="Clean")

    assert api.post("/erasures", entity="station/default", version=2)["blobs"] == 1
    assert api.get("/stations/default")["instructions"] == "Clean"
    api.refusal(404, "POST", "/erasures", containing="instructions")  # only a field's name
    api.refusal(404, "POST", "/erasures", entity="card/ghost")


def test_an_idle_server_elsewhere_drops_its_cache(api, store, tmp_path):
    other = (
        Store(tmp_path / "other", database_url=url)
        if (url := store.settings.database_url)
        else store
    )
    api.put("/sources/note", title=PRIVATE, text=TASK)
    other.call(search, Search(TASK))
    assert any((other.home / "cache" / "arrays").glob("*segment*"))

    api.post("/erasures", entity="source/note")
    catch_up(other.services)

    assert not any((other.home / "cache" / "arrays").glob("*segment*"))


def test_old_packs_and_file_bodies_are_freed_and_may_come_back(api, store, shop, clock):
    shop.edit("auth/vault.py", "gone", PRIVATE)
    old = store.pack(shop, "Vault.forget")
    store.index(shop.edit("auth/vault.py", PRIVATE, "gone"))
    clock.advance(days=10)
    kept, bodies = store.pack(shop, "invoice discount"), bodies_in(store)
    store.index(shop.edit("billing/invoices.py", "Add up", "Sum"))
    assert "yet to come" in api.refusal(422, "POST", "/retention", before="2027-01-01")

    assert api.post("/retention", before="2026-03-15")["blobs"]

    assert_gone(api, store, bodies)
    api.refusal(410, "GET", f"/selections/{old.selection}")
    assert api.get(f"/selections/{kept.selection}")["block"] == kept.block
    assert api.get(f"/selections/{kept.selection}/replay")["identical"]
    shop.edit("auth/vault.py", "gone", PRIVATE).edit("billing/invoices.py", "Sum", "Add up")
    again = store.pack(shop, "Vault.forget")
    assert api.get(f"/selections/{again.selection}")["block"] == old.block


def test_an_erased_name_stays_out_of_later_maps_and_takes_no_other_file_along(api, store, shop):
    shop.write({f"staff/{PRIVATE}.py": "x = 1"}).commit(f"Pay {PRIVATE}")
    files, bodies = store.index(shop).nodes["file"], bodies_in(store)

    api.post("/erasures", containing=PRIVATE)
    report = store.index(shop.edit("README.md", "things", "more").commit("Sell more"))

    assert report.nodes["file"] == files - 1
    assert [(one.path, one.reason) for one in report.skipped] == [("[masked]", "erased")]
    assert store.pack(shop, TASK).items[0].path == "auth/tokens.py"
    assert_gone(api, store, bodies)


def test_an_erased_file_is_reported_and_is_not_parsed_again_under_another_name(api, store, shop):
    store.index(shop.write({"a.py": f"class {PRIVATE}: ..."}))
    bodies = bodies_in(store)

    assert api.post("/erasures", containing=PRIVATE)["found_in"] == ["shop: a.py"]
    report = store.index(shop.write({"b.rb": f"class {PRIVATE}: ..."}))

    assert {one.path: one.reason for one in report.skipped} == {"a.py": "erased", "b.rb": "erased"}
    assert_gone(api, store, bodies)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", f'[project]\nname = "{PRIVATE}"'),
        ("auth/README.md", PRIVATE),
        ("auth/rotate.py", f'def rotate_token(db): db.run("SELECT a FROM {PRIVATE}")'),
        ("docs/adr/1.md", f"# {TASK} for {PRIVATE}\n\nStatus: Accepted"),
    ],
    ids=["service", "purpose", "table", "receipt"],
)
def test_a_single_word_goes_from_all_that_was_made_of_its_file(api, store, shop, path, text):
    store.pack(shop.write({path: text}), TASK)
    api.post("/receipts", manifest=api.post("/manifest", task=TASK))
    bodies = bodies_in(store)

    api.post("/erasures", repository="shop", path=path)

    assert_gone(api, store, bodies)


def test_no_file_is_out_of_reach_once_the_chunk_that_listed_it_is_erased(api, store, shop):
    files = {"janedoe.py": f"shy = '{PRIVATE}'", "staff.py": f"def staff_list(): '{PRIVATE}'"}
    store.index(shop.write(files))
    (shop.path / "janedoe.py").unlink()
    store.pack(shop, "staff list")
    bodies = bodies_in(store)
    store.index(shop.write({"staff.py": "def staff_list(): ..."}))

    api.post("/erasures", containing="janedoe")
    api.post("/erasures", containing="README.md")
    store.index(shop)
    api.post("/erasures", repository="shop", path="staff.py")

    assert store.pack(shop, TASK).items[0].path == "auth/tokens.py"
    assert_gone(api, store, bodies)


def test_a_file_whose_name_was_erased_is_not_ingested_again(api, store, tmp_path):
    folder = Repo(tmp_path / "notes").write({"janedoe.md": "# Review\n\nDoes well."}).path
    store.ingest(folder)

    api.post("/erasures", containing="janedoe")
    again = store.ingest(folder)

    assert (again.added, [one.reason for one in again.skipped]) == (0, ["erased"])
