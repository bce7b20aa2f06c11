"""An erasure takes what was named, all of it and no more."""

import base64
import json
import zlib
from hashlib import sha256
from unicodedata import normalize

import pytest

from application.audit.verification import Verify, verify
from application.maps.reports import GetMap, get_map
from tests.support import SCOPE, Command, Store

pytestmark = pytest.mark.both_stores

PRIVATE = "Quillfeather"
TASK = "Rotate the refresh token"
MAP = "/repositories/shop"


def listed(api, version):
    return [file[0] for file in api.get(f"{MAP}/listing", nearest=version)["files"] if file[1]]


def subjects(store, version):
    read = store.services.blobs(SCOPE).read
    chunks = json.loads(read([version])[version])["history"]
    return [commit[2] for body in read(chunks).values() for commit in json.loads(body)]


def assert_sound(api, store, *gone):
    stored = store.everything_stored().lower()
    assert not [text for text in gone if text.lower().encode() in stored]
    assert api.post("/v1/verify")["faults"] == []
    assert api.post("/v1/read-models/audit")["differences"] == []


def push(api, *bodies):
    """Send blobs as a custom client does, and give their hashes."""
    api.post("/blobs", blobs=[{"data": base64.b64encode(one.encode()).decode()} for one in bodies])
    return [sha256(one.encode()).hexdigest() for one in bodies]


@pytest.fixture
def staffed(shop):
    """With two private names, each in a path and in a commit's subject."""
    shop.write({f"staff/{PRIVATE}.py": "salary = 1"}).commit(f"Pay {PRIVATE}")
    return shop.write({"staff/janedoe.py": "salary = 2"}).commit("Hire janedoe")


def test_every_version_keeps_its_other_files_and_commits_when_a_name_is_erased(api, store, staffed):
    pinned = store.index(staffed).version
    api.patch("/workflows/default", repositories=["shop"])
    api.post(f"{(run := api.start())}/briefs")
    current = store.index(staffed.write({"new.py": "x = 1"}).commit("Add more")).version
    before = {one: (listed(api, one), subjects(store, one)) for one in (pinned, current)}

    api.post("/erasures", containing=PRIVATE)

    for version, (paths, history) in before.items():
        assert listed(api, version) == [path for path in paths if PRIVATE not in path]
        assert subjects(store, version) == [
            "[masked]" if PRIVATE in subject else subject for subject in history
        ]
    pack = api.post(f"{run}/briefs")["pack"]
    assert (pack["maps"][0]["version"], pack["items"][0]["path"]) == (pinned, "auth/tokens.py")
    assert api.get(f"{MAP}/map")["skipped"] == [{"path": "[masked]", "reason": "erased"}]
    api.post(f"{MAP}/versions", ref="older", version=pinned)
    assert_sound(api, store, PRIVATE, "salary = 1")


def test_a_map_outlasts_two_erasures_and_the_freeing_of_older_ones(api, store, staffed, clock):
    old = store.index(staffed).version
    version = store.index(staffed.edit("README.md", "things", "more")).version
    paths = listed(api, version)
    clock.advance(days=10)

    api.post("/erasures", containing=PRIVATE)
    assert api.post("/retention", before="2026-03-15")["blobs"]
    api.post("/erasures", containing="janedoe")

    api.refusal(410, "GET", f"{MAP}/map", ref=old)
    assert listed(api, version) == [path for path in paths if "staff" not in path]
    assert subjects(store, version) == ["[masked]", "[masked]", "Open the shop"]
    assert store.index(staffed).nodes["file"] == len(paths) - 2
    assert_sound(api, store, PRIVATE, "janedoe")


def test_a_store_with_an_erased_name_moves_whole(satchel, store, staffed, tmp_path):
    source = Command((made := Store(tmp_path / "source")).home)
    report = made.index(staffed)
    assert source("erase", "--containing", PRIVATE).returncode == 0

    assert source("export", tmp_path / "export").returncode == 0
    assert satchel("import", tmp_path / "export").returncode == 0

    assert store.call(verify, Verify()).intact
    assert store.call(get_map, GetMap("shop")).nodes["file"] == report.nodes["file"] - 1
    assert subjects(store, report.version) == ["Hire janedoe", "[masked]", "Open the shop"]
    assert PRIVATE.encode() not in store.everything_stored()


def test_a_forged_or_undone_erasure_fails_to_verify(api, store, staffed):
    version = store.index(staffed.write({"a.py": f"x = '{PRIVATE}'"})).version
    before = store.sql("SELECT * FROM satchel_blobs")
    [chunk] = api.get(f"{MAP}/listing", nearest=version)["root"]["files"]
    text = sha256(f"x = '{PRIVATE}'".encode()).hexdigest()
    api.post("/erasures", containing=PRIVATE)
    after = store.sql("SELECT * FROM satchel_blobs")
    old, new = ({row[2]: row[4] for row in rows} for rows in (before, after))
    forged = zlib.compress(zlib.decompress(new[chunk]).replace(b"vault", b"fault"))

    for hash, body, problem in [
        (chunk, forged, "the blob was altered"),
        (chunk, old[chunk], "the blob was altered"),
        (text, old[text], "the blob was erased, and is back"),
    ]:
        store.replace_rows(
            {"satchel_blobs": [(*r[:4], body) if r[2] == hash else r for r in after]}
        )
        faults = api.post("/v1/verify")["faults"]
        assert [(one["blob"], one["problem"]) for one in faults] == [(hash, problem)]


def test_a_blob_that_was_freed_and_stored_again_is_missed_if_it_goes(api, store, shop, clock):
    store.index(shop.write({"a.py": "x = 1"}))
    store.index(shop.write({"a.py": "x = 2"}))
    clock.advance(days=10)
    api.post("/retention", before="2026-03-15")
    store.index(shop.write({"a.py": "x = 1"}))
    assert api.post("/v1/verify")["intact"]

    store.services.blobs(SCOPE).free([text := sha256(b"x = 1").hexdigest()])

    assert [one["blob"] for one in api.post("/v1/verify")["faults"]] == [text]


def test_a_pack_that_only_weighed_an_erased_file_can_still_be_shown(api, store, shop):
    shop.write({"auth/keys.py": f"def {PRIVATE}_rotate_token():\n" + "    pass\n" * 9})
    store.index(shop)
    api.patch("/workflows/default", repositories=["shop"])
    run = api.start(title="Rotator.issue, to rotate a token")
    pack = api.post(f"{run}/selections", budget_bytes=150)
    [weighed] = api.get(f"{run}/snapshot")["participants"]
    assert (PRIVATE in pack["block"], PRIVATE in str(weighed)) == (False, True)

    api.post("/erasures", repository="shop", path="auth/keys.py")

    assert api.get(f"/selections/{pack['selection']}")["block"] == pack["block"]
    assert api.get(f"{MAP}/map")["skipped"] == [{"path": "auth/keys.py", "reason": "erased"}]
    assert_sound(api, store, PRIVATE)


def test_a_pack_stays_although_its_docs_share_words_with_an_erased_file(api, store, shop):
    shop.write({"demo.py": f"# {PRIVATE} wrote this py module.\nx = 1"})
    pack = store.pack(shop, TASK)
    assert ("doc" in [item.kind for item in pack.items], "demo" in pack.block) == (True, False)

    api.post("/erasures", repository="shop", path="demo.py")

    assert api.get(f"/selections/{pack.selection}")["block"] == pack.block
    assert_sound(api, store, PRIVATE)


WEB = f"""
    from fastapi import FastAPI
    from auth.routes import router

    app = FastAPI()
    app.include_router(router, prefix="/{PRIVATE}")
"""
CALLER = "def rotate_refresh_token(key): key.spin()"
ROUTES = """
    from fastapi import APIRouter

    router = APIRouter()

    @router.post("/rotate")
    def rotate_refresh_token(): ...
"""


@pytest.mark.parametrize(
    "files",
    [
        {"web.py": WEB, "auth/routes.py": ROUTES},
        {"auth/keys.py": f"class {PRIVATE}:\n  def spin(self): ...", "rotate.py": CALLER},
        {"auth/call.py": f"import requests\nrequests.get('https://api.{PRIVATE}.com/rotate')"},
    ],
    ids=["prefix", "symbol", "host"],
)
def test_what_was_put_together_from_an_erased_file_goes_with_it(api, store, shop, files):
    shop.write(files)
    packs = [store.pack(shop, TASK, budget_bytes=size) for size in range(100, 3000, 200)]
    assert PRIVATE.lower() in "".join(pack.block for pack in packs).lower()

    api.post("/erasures", repository="shop", path=next(iter(files)))

    assert_sound(api, store, PRIVATE)


def test_erasing_a_file_that_was_once_empty_leaves_the_other_empty_files(api, store, shop):
    store.index(shop.write({"keys.py": f"key = '{PRIVATE}'"}))
    store.index(shop.write({"keys.py": ""}))

    done = api.post("/erasures", repository="shop", path="keys.py")

    assert done["found_in"] == ["shop: keys.py"]
    assert store.index(shop.write({"billing/__init__.py": ""})).skipped == ()
    assert_sound(api, store, PRIVATE)


def test_satchels_own_words_and_hashes_are_not_taken_for_the_text(api, store, shop):
    pack = store.pack(shop, TASK)
    file = next(one for one in api.get(f"{MAP}/listing")["files"] if one[0] == "auth/vault.py")

    for text in ("function", "python", "square brackets", file[1][8:16], file[2][8:16]):
        api.refusal(404, "POST", "/erasures", containing=text)
    api.refusal(422, "POST", "/erasures", containing=" " * 8)

    assert api.get(f"/selections/{pack.selection}")["block"] == pack.block


def test_erasing_an_old_revision_never_takes_the_present_one(api):
    api.put("/sources/note", title=PRIVATE, text=TASK)
    api.patch("/sources/note", title="Rotation")

    assert "same text" in api.refusal(409, "POST", "/erasures", entity="source/note", version=1)
    api.refusal(422, "POST", "/erasures", containing=TASK, version=1)

    assert api.post("/erasures", containing=PRIVATE)["removed"] == []
    assert api.get("/sources/note")["text"] == TASK


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ({"description": "12 Elm Row\nLeith"}, "12 Elm Row\r\nLeith"),
        ({"description": "12 Elm Row\r\nLeith"}, "12 Elm Row\nLeith"),
        ({"description": normalize("NFD", "Renée Ødegård")}, "Renée Ødegård"),
        ({"fields": {"phone": 7700900123}}, "7700900123"),
    ],
    ids=["typed with CRLF", "stored with CRLF", "decomposed", "number"],
)
def test_a_text_is_found_however_it_was_saved(api, stored, typed):
    api.put("/cards/card", title=TASK, **stored)

    assert api.post("/erasures", containing=typed)["removed"] == ["card/card"]


def test_a_name_is_erased_from_a_map_that_escapes_it_or_is_still_being_sent(api):
    [chunk] = push(api, json.dumps([["Renée.png", None, None, "binary"], ["a.png"]]))

    api.post("/erasures", containing="Renée.")

    [root] = push(api, json.dumps({"parsers": "", "files": [chunk]}))
    api.post(f"{MAP}/versions", ref="main", version=root)
    assert [file[0] for file in api.get(f"{MAP}/listing")["files"]] == ["[masked]", "a.png"]


def test_a_client_that_has_not_heard_of_an_erasure_cannot_bring_it_back(api, store, staffed):
    store.index(staffed.write({"a.py": f"x = '{PRIVATE}'"}))
    api.post("/erasures", containing=PRIVATE)

    [chunk] = push(api, json.dumps([[f"staff/{PRIVATE}.py"]]))
    [root] = push(api, json.dumps({"parsers": "", "files": [chunk]}))
    assert "erased" in api.refusal(409, "POST", f"{MAP}/versions", ref="main", version=root)
    facts = {"data": "e30=", "parent": sha256(f"x = '{PRIVATE}'".encode()).hexdigest()}
    api.refusal(410, "POST", "/blobs", blobs=[facts])
