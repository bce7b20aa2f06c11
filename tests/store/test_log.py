from datetime import UTC, datetime
from hashlib import sha256

import pytest

from application.history.run_lists import ListRuns, list_runs
from domain.errors import Erased, TooLarge, Unavailable
from domain.log.blob import Blob, body_of
from domain.log.envelope import Scope
from domain.runs.events import CardClaimed
from tests.support import SCOPE, Store

pytestmark = pytest.mark.both_stores

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
OTHER = Scope("other", "default")


def append(store, stream="claim/a", scope=SCOPE, time=NOON, run="r"):
    return store.services.log.append(scope, stream, [CardClaimed(run)], "tester", time)[0]


def test_positions_count_the_log_and_versions_count_a_stream(store):
    written = [append(store, stream) for stream in ("claim/a", "claim/b", "claim/a")]

    assert [(one.position, one.version) for one in written] == [(1, 1), (2, 1), (3, 2)]
    assert store.events() == written
    assert store.services.log.last(SCOPE, "claim/a", 2) == written[0]


def test_each_organization_has_a_chain_over_the_stored_bytes(store):
    for scope in (SCOPE, OTHER, SCOPE):
        append(store, scope=scope)

    rows = store.sql(
        "SELECT organization, state, hash FROM satchel_log ORDER BY originator_version"
    )
    heads = {}
    for organization, state, hash in rows:
        assert hash == sha256(heads.get(organization, "0" * 64).encode() + state).hexdigest()
        heads[organization] = hash
    assert len(rows) == 3


def test_a_failed_transaction_leaves_no_event_and_no_blob(store):
    blob, blobs = Blob(b"text"), store.services.blobs(SCOPE)

    def fail_midway():
        with store.services.log.writing():
            blobs.write([blob])
            append(store)
            append(store, run="x" * 300_000)

    with pytest.raises(TooLarge, match="SATCHEL_MAX_EVENT_BYTES"):
        fail_midway()

    assert store.events() == []
    assert blobs.missing([blob.hash]) == [blob.hash]


def test_a_blob_belongs_to_its_workspace(store):
    store.services.blobs(SCOPE).write([blob := Blob(b"text")])

    assert store.services.blobs(SCOPE).read([blob.hash]) == {blob.hash: b"text"}
    assert store.services.blobs(OTHER).read([blob.hash]) == {}


def test_an_erased_blob_says_so_and_does_not_come_back(store):
    blobs = store.services.blobs(SCOPE)
    blobs.write([blob := Blob(b"text")])
    store.sql("UPDATE satchel_blobs SET body = NULL")
    blobs.write([blob])

    with pytest.raises(Erased):
        body_of(blobs, blob.hash)


def test_a_store_from_a_newer_release_is_refused(store):
    store.sql("UPDATE satchel_format SET satchel_store_format = 99")

    with pytest.raises(Unavailable, match="format 99"):
        Store(store.home, database_url=store.settings.database_url)


def test_read_models_of_another_log_start_afresh(store, shop):
    store.pack(shop, "invoice")
    store.sql("DELETE FROM satchel_log")
    store = Store(store.home, database_url=store.settings.database_url)

    assert store.call(list_runs, ListRuns()).items == ()
    assert store.pack(shop, "rotate token").revision == 1
