"""What any earlier release stored must open in this one. Nothing under this folder is ever edited.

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
from projections.index import unobserved
from tests.calls import in_process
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

    for state in states:
        stored = json.loads(state)
        assert holds(json.loads(msgspec.json.encode(decode(state))), stored)
        jsonschema_rs.validate(schemas[stored["event"].pop("type")], stored["event"])
    assert {type(decode(state).event) for state in states} == set(EVENT_TYPES)


def assert_whole(store, clock, format):
    with in_process(store, clock) as api:
        assert api.post("/v1/verify")["intact"]
        assert api.post("/v1/read-models/audit")["identical"]
        then = api.holding(released_token(store, "admin"))  # a new one opens no old conversation
        for path, answer in json.loads((HERE / str(format) / "answers.json").read_bytes()).items():
            assert holds(then.get(path), answer), path
        assert api.post(f"{api.start('new')}/selections")["items"]


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_sqlite_store_opens_whole(tmp_path, clock, format):
    stored = gzip.decompress((HERE / str(format) / "satchel.db.gz").read_bytes())
    (tmp_path / "satchel.db").write_bytes(stored)

    assert_whole(Store(tmp_path), clock, format)


@pytest.mark.both_stores
@pytest.mark.parametrize("format", FORMATS)
def test_an_old_export_imports_whole(store, clock, format):
    with (HERE / str(format) / "export.jsonl.gz").open("rb") as file:
        archive.restore(open_store(store.settings).database, file, print, unobserved)

    assert_whole(store, clock, format)
