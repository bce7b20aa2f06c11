"""No check passes, and nothing is mended, on a record that is forged or not there."""

import zlib

import pytest

from api.clients.local import LocalClient
from application.audit.rebuilding import Rebuild, audit_read_models
from application.audit.verification import Verify, verify
from domain.errors import NotFound
from projections.sql.catalog import Catalog

pytestmark = pytest.mark.both_stores

CHECKS = [("verify",), ("rebuild", "--audit"), ("rebuild",)]


def test_a_forged_event_is_never_copied_over_the_true_rows(api, store, satchel):
    position = api.put("/sources/note", title="Rotation", text="Daily.")["position"]
    api.put("/cards/later", title="Later")
    api.get("/sources")
    authors = "SELECT author FROM satchel_catalog_entities WHERE kind = 'source'"
    rows = [
        (*row[:4], row[4].replace(b'"admin"', b'"other"'), *row[5:]) if row[0] == position else row
        for row in store.sql("SELECT * FROM satchel_log")
    ]
    store.replace_rows({"satchel_log": rows})

    for path in ("audit", "rebuild"):
        assert f"at position {position}:" in api.refusal(409, "POST", f"/v1/read-models/{path}")
    for command in CHECKS:
        result = satchel(*command)
        assert (result.returncode, f"position {position}" in result.stdout + result.stderr) == (
            1,
            True,
        )

    assert store.services.read_models[Catalog].database.query(authors) == [("admin",)]


def test_a_forged_blob_is_never_indexed_in_place_of_the_true_one(api, store):
    position = api.put("/sources/note", title="Rotation", text="Daily.")["position"]
    rows = [
        (*row[:4], zlib.compress(b"Never.")) if zlib.decompress(row[4]) == b"Daily." else row
        for row in store.sql("SELECT * FROM satchel_blobs")
    ]
    store.replace_rows({"satchel_blobs": rows})

    assert f"position {position}, blob" in api.refusal(409, "POST", "/v1/read-models/rebuild")


def test_no_check_passes_for_an_organization_with_no_events(api, store, satchel):
    for use_case, request in ((verify, Verify()), (audit_read_models, Rebuild())):
        with pytest.raises(NotFound, match="acmee"):
            LocalClient(store.services, "acmee")(use_case, request)

    for command in CHECKS:
        for name in ("acmee", ""):
            result = satchel(*command, "--org", name)
            assert (result.returncode, result.stdout) == (1, "")
