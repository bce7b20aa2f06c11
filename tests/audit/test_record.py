"""Verifying, rebuilding, replaying and moving a store."""

import gzip
import io
import json
import zlib
from hashlib import sha256

import pytest
from msgspec.structs import replace

from api.wiring import open_cache, open_store
from application.audit.rebuilding import Rebuild, audit_read_models, rebuild_read_models
from application.history.replays import Replay, replay
from domain.errors import Conflict, Refusal
from domain.log.chain import GENESIS, chain
from domain.packs import weights
from infrastructure.store import archive
from projections.packs.index import unobserved
from projections.sql.catalog import Catalog
from tests.calls import admin_token
from tests.support import Command, Store

pytestmark = pytest.mark.both_stores

TASK = "Rotate the refresh token"


@pytest.fixture
def run(api):
    api.put("/sources/note", title="Rotation", text=f"{TASK} daily.")
    api.post(f"{(run := api.start())}/briefs")
    return run


def test_each_kind_of_tampering_is_found_at_its_position(api, store, run, subtests):
    at = "notification_id" if store.settings.database_url else "rowid"
    events, blobs = (
        store.sql(f"SELECT * FROM satchel_log ORDER BY {at}"),
        store.sql("SELECT * FROM satchel_blobs"),
    )
    kept = api.post("/v1/verify")
    assert (kept["intact"], kept["events"], kept["blobs"]) == (True, len(events), len(blobs))
    [(source, *_, state, _, _)] = [row for row in events if row[3] == "source.saved.v1"]
    text = json.loads(state)["event"]["document"][1]
    before, after = events[: source - 1], events[source:]
    forged = (
        *events[source - 1][:4],
        state.replace(b'"admin"', b'"other"'),
        *events[source - 1][5:],
    )

    def renumbered(rows):
        return [(number, *row[1:]) for number, row in enumerate(rows, 1)]

    def rechained(rows, hash=GENESIS):
        return [(*row[:6], hash := chain(hash, row[4])) for row in rows]

    def with_text(body):
        return [(*row[:4], body) if row[2] == text else row for row in blobs]

    extra = (0, "default/default/card/extra", *events[source - 1][2:])
    for name, (position, cause, new_events, new_blobs) in {
        "edited": (source, "chain breaks", [*before, forged, *after], blobs),
        "garbled": (
            source,
            "cannot be read",
            [*before, (*forged[:4], b"{", *forged[5:]), *after],
            blobs,
        ),
        "refiled": (source, "filed under", [*before, (source, *extra[1:]), *after], blobs),
        "removed": (source, "missing", [*before, *after], blobs),
        "removed and closed up": (source, "belongs at", renumbered([*before, *after]), blobs),
        "inserted": (
            source + 1,
            "belongs at",
            renumbered([*events[:source], extra, *after]),
            blobs,
        ),
        "reordered": (
            source,
            "belongs at",
            renumbered([*before, after[0], events[source - 1], *after[1:]]),
            blobs,
        ),
        "put before the first": (0, "belongs at", [extra, *events], blobs),
        "cut": (len(events), "cut short", events[:-1], blobs),
        "rewritten": (len(events), "rewritten", rechained([*before, forged, *after]), blobs),
        "altered blob": (source, "altered", events, with_text(zlib.compress(b"Never."))),
        "garbled blob": (source, "altered", events, with_text(b"Never.")),
        "emptied blob": (source, "no erasure", events, with_text(None)),
        "missing blob": (source, "missing", events, [row for row in blobs if row[2] != text]),
    }.items():
        store.replace_rows({"satchel_log": new_events, "satchel_blobs": new_blobs})
        fault = api.post("/v1/verify", head=kept["head"])["faults"][0]
        with subtests.test(name):
            assert (fault["position"], cause in fault["problem"]) == (position, True), fault


def test_an_audit_names_what_differs_and_a_rebuild_mends_it(api, store, run, shop):
    store.pack(shop, TASK)
    store.pack(shop.edit("auth/vault.py", "gone", "forgotten"), TASK)
    assert api.post("/v1/read-models/audit")["identical"]
    truth, models = (
        (api.get("/sources"), api.get("/runs")),
        store.services.read_models[Catalog].database,
    )
    models.execute(
        "UPDATE satchel_catalog_entities SET author = 'forger', until = 2 WHERE kind = 'source'"
    )
    models.execute("DELETE FROM satchel_ledger_runs")

    found = [one["what"] for one in api.post("/v1/read-models/audit")["differences"]]
    assert any("entities wrongly has" in one and "forger" in one for one in found)
    assert any("runs lacks" in one for one in found)
    assert api.get("/runs")["items"] == []

    api.acting_as("auditor").refusal(403, "POST", "/v1/read-models/rebuild")
    assert not api.post("/v1/read-models/rebuild")["identical"]
    assert (api.get("/sources"), api.get("/runs")) == truth
    assert api.post("/v1/read-models/audit")["identical"]


def test_an_audit_finds_an_index_that_is_not_what_the_blobs_give(api, store, shop):
    store.index(shop)
    for path in (store.home / "cache" / "arrays").glob("*segment*"):
        cache, key = open_cache(store.settings), path.name.rpartition("-")[0]
        arrays = cache.get(key)
        cache.put(key, arrays | {"topics.terms": -arrays["topics.terms"]})
    store = Store(store.home, database_url=store.settings.database_url)

    def differences(use_case):
        return [one.what.partition("@")[0] for one in store.call(use_case, Rebuild()).differences]

    assert differences(rebuild_read_models) == ["topics of map shop"]
    assert differences(audit_read_models) == []


def test_a_selection_replays_with_the_rights_that_its_participant_had(api, run):
    pack = api.post(f"{run}/selections")
    api.patch("/workers/default", collections=[])
    api.patch("/sources/note", text="Changed since.")
    api.delete("/cards/card")

    replayed = api.get(f"/selections/{pack['selection']}/replay")

    assert (replayed["identical"], replayed["replayed_hash"]) == (True, pack["hash"])


def test_a_replay_blames_a_newer_rule(api, store, run):
    [recorded] = [one for one in store.events() if one.event.type() == "selection.recorded.v1"]
    older = replace(recorded.event, id="old", rule=weights.RULE - 1, pack_hash="0" * 64)
    store.services.writer.append(recorded.scope, recorded.stream, [older], "test", recorded.time)

    assert api.get("/selections/old/replay")["causes"] == ["newer_rule"]


def test_a_diff_names_the_items_and_the_events_behind_them(api, store, shop):
    api.put(
        "/sources/unread", title="Lunch", text="Soup.", collection=api.put("/collections/x")["id"]
    )
    api.patch("/workers/default", collections=["default"])
    first = store.pack(shop, TASK)
    api.put("/cards/unrelated", title="Unrelated")
    api.patch("/sources/unread", text="Stew.")
    source = api.put("/sources/note", title="Rotation", text=f"{TASK} daily.")
    second = store.pack(shop.edit("auth/tokens.py", "import Vault", "import Vault\n"), TASK)

    found = api.get(f"/selections/{second.selection}/diff/{first.selection}")

    assert (found["before"], found["inputs"]) == (first.selection, ["maps"])
    assert "Rotation" in [one["name"] for one in found["items"]["added"]]
    assert "Rotator.rotate" in [one["name"] for one in found["items"]["changed"]]
    assert [one["stream"] for one in found["events"]] == ["source/note", "map/shop/main"]
    assert found["events"][0]["position"] == source["position"]


def test_the_runs_that_were_given_a_revision_are_known(api, store, shop):
    def readers(**thing):
        return [(one["run"], one["revision"]) for one in api.get("/readers", **thing)["items"]]

    api.post("/memories", id="short", text="Keep it short.")
    api.post("/memories/short/approve")
    for id in ("one", "two"):
        api.put("/sources/note", title="Rotation", text=f"{TASK}, {id}.")
        api.post(f"{api.start(id, id=id)}/briefs")
    assert readers(source="note") == [("one", "1"), ("two", "2")]
    assert readers(source="note", revision="2") == [("two", "2")]
    assert readers(memory="short") == [("one", "2"), ("two", "2")]

    pack, text = store.pack(shop, TASK), (shop.path / "auth/tokens.py").read_bytes()
    assert readers(repository="shop", path="auth/tokens.py") == [
        (pack.run, sha256(text).hexdigest())
    ]
    assert readers(repository="shop", path="billing/invoices.py") == []


def test_the_run_that_made_a_commit_or_a_pull_request_is_known(api, clock):
    api.patch("/stations/default", grants={"commits": True})
    api.post(f"{api.start(id='maker')}/publish", commit="3fa9c2d41b7e", pull_request="17")
    named = {"repository": "shop", "files": [], "occurred_at": clock.ago(), "run": "other"}
    api.put("/pull-requests/18", **named, commit="3fa9c2dffff")

    for thing, runs in [
        ({"commit": "3FA9C2D"}, ["maker", "other"]),
        ({"commit": "3fa9c2d41b7e" + "0" * 28}, ["maker"]),
        ({"pull_request": "17"}, ["maker"]),
        ({"pull_request": "18"}, ["other"]),
        ({"pull_request": "19"}, []),
    ]:
        assert api.get("/makers", **thing)["runs"] == runs


def test_a_store_moves_whole_from_sqlite_to_either_store(satchel, store, shop, tmp_path):
    source = Store(tmp_path / "source")
    pack, file = source.pack(shop, TASK), tmp_path / "store.jsonl.gz"

    assert Command(source.home)("export", file).returncode == 0
    assert satchel("import", file).returncode == 0

    assert file.stat().st_mode & 0o077 == 0
    for table in ("satchel_log", "satchel_blobs"):
        assert sorted(store.sql(f"SELECT * FROM {table}")) == sorted(
            source.sql(f"SELECT * FROM {table}")
        )
    assert store.call(replay, Replay(pack.selection)).identical
    with pytest.raises(Conflict, match="not empty"):
        archive.restore(open_store(store.settings).database, file.open("rb"), print, unobserved)


def test_a_damaged_or_cut_export_imports_nothing(api, store, run, tmp_path):
    archive.export(open_store(store.settings).database, whole := io.BytesIO(), unobserved)
    data, lines = whole.getvalue(), gzip.decompress(whole.getvalue()).splitlines(keepends=True)
    store.replace_rows({"satchel_log": [], "satchel_blobs": []})

    for damaged in [
        *(data[:cut] for cut in (0, 5, len(data) // 2, len(data) - 1)),
        *(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in (40, len(data) // 2, -5)),
        *(gzip.compress(b"".join(some)) for some in (lines[:-1], lines[:3] + lines[4:], lines[1:])),
        gzip.compress(b"".join(lines[:3] + lines[2:])),
        data + data,
        b"plain text",
    ]:
        with pytest.raises(Refusal, match=r"Nothing was imported|not an export"):
            archive.restore(
                open_store(store.settings).database, io.BytesIO(damaged), print, unobserved
            )
        assert store.sql("SELECT 1 FROM satchel_log UNION SELECT 1 FROM satchel_blobs") == []


def test_the_export_of_a_store_that_was_tampered_with_imports_nothing(store, satchel, tmp_path):
    source = Store(tmp_path / "source")
    admin_token(source.services)
    source.sql("UPDATE satchel_log SET topic = 'card.saved.v1'")
    with (tmp_path / "export").open("wb") as file:
        archive.export(open_store(source.settings).database, file, unobserved)

    result = satchel("import", tmp_path / "export")

    assert (result.returncode, "at position 1" in result.stderr, store.events()) == (1, True, [])
