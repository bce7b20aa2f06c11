"""What any earlier release stored must open in this one. No sample is ever edited.

A new type of event adds a line to `events.jsonl`, and a new format adds a folder.
"""

import gzip
import json
from pathlib import Path

import jsonschema_rs
import msgspec
import pytest

from api.wiring import open_store
from domain.events import EVENT_TYPES, decode
from infrastructure.store import archive, schema
from projections.packs.index import unobserved
from tests.calls import in_process
from tests.formats.postgres_1 import fill_as_format_1
from tests.history.folds import flat, folded
from tests.support import Store
from tests.tokens import released_token

HERE = Path(__file__).parent
FORMATS = range(1, schema.FORMAT + 1)


def holds(now, then):
    """A later release may add fields, and changes none."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_every_type_of_event_has_a_sample_that_still_reads_and_meets_its_schema(api):
    states = (HERE / "events.jsonl").read_bytes().splitlines()
    schemas = api.get("/v1/event-schemas")["schemas"]

    events = [decode(state, line) for line, state in enumerate(states, 1)]
    for state, recorded in zip(states, events, strict=True):
        stored = json.loads(state)
        assert holds(json.loads(msgspec.json.encode(recorded)), stored)
        jsonschema_rs.validate(schemas[stored["event"].pop("type")], stored["event"])
    assert {type(recorded.event) for recorded in events} == set(EVENT_TYPES)


def assert_whole(store, clock, format):
    with in_process(store, clock) as api:
        assert api.post("/v1/verify")["intact"]
        assert api.post("/v1/read-models/audit")["identical"]
        then = api.holding(released_token(store, "admin"))  # a new one opens no old conversation
        for path, answer in json.loads((HERE / str(format) / "answers.json").read_bytes()).items():
            assert holds(then.get(path), answer), path
        assert (
            flat(api.get("/report", by=["day", "agent"]))
            == folded(api.events(), ["day", "agent"])
            != {}
        )
        briefs = [one for one in api.events() if one["type"] == "run.briefed.v1"]
        for one in briefs:
            run = one["subject"].replace("run/", "/runs/")
            assert api.get(f"{run}/brief", position=one["position"])["hash"] == one["data"]["hash"]
            assert api.get(f"{run}/evidence")["signatures"]
        assert briefs
        assert api.get("/find", words="kind:card")["count"] == len(api.get("/cards")["items"])
        assert api.post(f"{api.start('new')}/selections")["items"]


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_sqlite_store_opens_whole(tmp_path, clock, format):
    stored = gzip.decompress((HERE / str(format) / "satchel.db.gz").read_bytes())
    (tmp_path / "satchel.db").write_bytes(stored)

    assert_whole(Store(tmp_path), clock, format)


def test_a_postgres_store_of_the_first_format_opens_whole(tmp_path, postgres, clock):
    with postgres.database() as url:
        fill_as_format_1(url)

        assert_whole(store := Store(tmp_path, database_url=url), clock, 1)

        assert store.services.relays.positions() == {"satchel.events": 7}
        tables = store.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        assert [name for (name,) in tables if not name.startswith("satchel_")] == ["store"]


def test_the_migration_leaves_a_table_that_has_taken_the_name_of_a_read_model(tmp_path, postgres):
    with postgres.database() as url:
        fill_as_format_1(url, "DROP TABLE runs; CREATE TABLE runs AS SELECT 42 AS kilometres")

        assert Store(tmp_path, database_url=url).sql("SELECT * FROM runs") == [(42,)]


def test_a_first_format_store_in_latin_1_opens_and_refuses_what_it_cannot_hold(
    tmp_path, postgres, clock
):
    with postgres.database("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0") as url:
        fill_as_format_1(url)

        assert_whole(store := Store(tmp_path, database_url=url), clock, 1)

        with in_process(store, clock) as api:
            assert "LATIN1" in api.refusal(422, "POST", "/v1/tokens", role="editor", subject="編集")
            api.acting_as("editor", subject="rédacteur").put("/cards/menu", title="献立")
            assert api.get("/cards")["items"][-1]["title"] == "献立"


@pytest.mark.both_stores
@pytest.mark.parametrize("format", FORMATS)
def test_an_old_export_imports_whole(store, clock, format):
    with (HERE / str(format) / "export.jsonl.gz").open("rb") as file:
        archive.restore(open_store(store.settings).database, file, print, unobserved)

    assert_whole(store, clock, format)
