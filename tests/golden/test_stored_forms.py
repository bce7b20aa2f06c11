"""What is stored under a format's number changes only with that number."""

import json
from hashlib import sha256
from importlib.metadata import distributions

import pytest

from api.wiring import open_store
from domain.log.blob import from_blob
from domain.maps.version import MapVersion, files_in
from infrastructure.parsing.pool import FACTS_FORMAT
from infrastructure.store import archive
from projections.core.pull import pull
from projections.packs.index import unobserved
from projections.registry import READ_MODELS
from tests.golden.recorded import HERE, assert_as_recorded
from tests.support import ROOT, SCOPE, Repo

MASKED_OR_PROSE = {
    "deploy.yaml": "password: correcthorsebatterystaple\nPASSWORD_HASHER: argon2id\n",
    "guide.md": "# Guide\n\nRotate tokens.\n\n## Deploying\n\n```sh\n# no heading\n```\n",
    "bundle.min.js": "var a=1;" * 2000,
}


def test_the_same_files_give_the_same_map_until_the_format_of_facts_is_raised(store, tmp_path):
    samples = json.loads((HERE / "samples.json").read_bytes()) | MASKED_OR_PROSE
    version = store.index(Repo(tmp_path / "samples").write(samples)).version
    blobs = store.services.blobs(SCOPE)
    files = files_in(blobs, from_blob(blobs, version, MapVersion).files)
    grammars = {f"{one.name} {one.version}" for one in distributions() if "sitter" in one.name}

    lines = [
        *sorted(grammars),
        f"version {version}",
        *(f"{one.path} {one.text!s:.12} {one.facts!s:.12} {one.reason}" for one in files),
    ]

    assert_as_recorded("facts", FACTS_FORMAT, "\n".join(lines) + "\n")


@pytest.mark.parametrize("kind", READ_MODELS)
def test_the_same_log_gives_the_same_rows_until_a_read_models_format_is_raised(store, kind):
    opened = open_store(store.settings)
    with (ROOT / "tests/formats/2/export.jsonl.gz").open("rb") as file:
        archive.restore(opened.database, file, lambda: None, unobserved)

    with store.services.scratch() as database:
        pull(opened.log, model := kind(opened.log, database), opened.log.head())
        tables = {name: database.query(f"SELECT * FROM {name}") for name in model.tables}
        lines = [
            f"{name}({', '.join(database.columns(name))}): {len(rows)} rows, "
            + sha256(repr(sorted(rows, key=repr)).encode()).hexdigest()[:16]
            for name, rows in tables.items()
        ]

    assert all(tables.values())
    assert_as_recorded(kind.name, kind.format, "\n".join(lines) + "\n")
