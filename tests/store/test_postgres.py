"""PostgreSQL as teams really run it: shared, pooled, restricted, and sometimes away."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from domain.log.blob import Blob
from domain.log.envelope import Scope
from infrastructure.store import blobs
from infrastructure.store.postgres import LOG_LOCK, PostgresDatabase
from tests.calls import in_process
from tests.postgres import pooled, running_postgres
from tests.support import Command, Store

COMMON_NAMES = (
    *("runs", "maps", "deliveries", "roots", "entities", "selections", "readers", "makers"),
    *("events", "blobs", "outcomes", "relays", "cursors", "store", "satchel_events"),
)


@pytest.fixture
def url(postgres):
    with postgres.database() as url:
        yield url


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def assert_works(api, card="card"):
    run = api.start(card)
    api.post(f"{run}/briefs")
    assert api.post(f"{run}/checkpoints")["verdict"] == "current"
    assert [one["card"] for one in api.get("/runs", card=card)["items"]] == [card]


def test_other_programs_tables_are_left_as_they_are(tmp_path, url, clock):
    for name in COMMON_NAMES:
        execute(url, f"CREATE TABLE {name} AS SELECT 1 AS format, '{name}' AS theirs")

    with in_process(Store(tmp_path, database_url=url), clock) as api:
        assert_works(api)
        api.post("/v1/read-models/rebuild")

    for name in COMMON_NAMES:
        assert execute(url, f"SELECT * FROM {name}") == [(1, name)]


@pytest.mark.parametrize(
    "name", ["satchel_format", "satchel_log", "satchel_models", "satchel_ledger_runs"]
)
def test_a_strangers_table_with_one_of_satchels_names_is_refused_and_kept(tmp_path, url, name):
    execute(url, f"CREATE TABLE {name} AS SELECT 1 AS theirs")

    result = Command(tmp_path, url)("runs")

    assert result.returncode == 1
    assert f"a table '{name}' that Satchel did not make" in result.stderr
    assert execute(url, f"SELECT * FROM {name}") == [(1,)]


def test_two_schemas_of_one_database_are_two_stores(tmp_path, url, clock):
    execute(url, "CREATE SCHEMA team")
    with in_process(Store(tmp_path / "one", database_url=url), clock) as api:
        assert_works(api)

    own = Store(tmp_path / "two", database_url=f"{url}?options=-csearch_path%3Dteam,public")

    with in_process(own, clock) as api:
        assert api.get("/runs")["items"] == []


def test_a_role_with_only_row_privileges_runs_on_tables_that_exist(tmp_path, url, clock):
    Store(tmp_path / "owner", database_url=url)
    role = f"rows_{url.rpartition('/')[2]}"
    execute(url, f"CREATE ROLE {role} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    execute(url, f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role}")

    store = Store(tmp_path / "role", database_url=url.replace("satchel@", f"{role}@"))

    with in_process(store, clock) as api:
        assert_works(api)
        assert api.post("/erasures", entity="card/card")["removed"] == ["card/card"]
        assert api.post("/v1/read-models/rebuild")["identical"]


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_is_not_utf_8_is_refused_by_its_encoding(tmp_path, postgres, encoding):
    with postgres.database(f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0") as url:
        result = Command(tmp_path, url)("runs")

        assert result.returncode == 1
        assert f"has the encoding {encoding}, and Satchel needs UTF8" in result.stderr
        assert execute(url, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_pooler_may_give_each_transaction_another_connection(tmp_path, url, clock):
    with pooled(url, tmp_path) as through:
        store = Store(tmp_path / "home", database_url=through)
        with in_process(store, clock) as api, ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda card: assert_works(api, card), "abcdefgh"))
            assert api.post("/v1/verify")["intact"]
            assert api.post("/v1/read-models/audit")["identical"]


def test_the_first_call_after_idle_connections_are_cut_succeeds(tmp_path, url, clock):
    cut = """SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
        WHERE datname = current_database() AND pid != pg_backend_pid()"""
    with in_process(Store(tmp_path, database_url=url), clock) as api:
        for card in ("a", "b"):
            assert execute(url, cut)
            assert_works(api, card)


def test_the_first_call_after_an_outage_succeeds(tmp_path, clock):
    with running_postgres() as postgres:
        store = Store(tmp_path, database_url=postgres.url("postgres"))
        with in_process(store, clock) as api:
            postgres.stop()
            for _ in range(3):
                assert "Connection refused" in api.refusal(503, "GET", "/cards")
            postgres.start()

            assert_works(api)


def test_reading_blobs_of_a_workspace_with_no_statistics_touches_no_others(url):
    execute(url, f"CREATE TABLE {blobs.TABLE} ({blobs.COLUMNS}) WITH (autovacuum_enabled = off)")
    database = PostgresDatabase(url, LOG_LOCK, lock_seconds=60)
    written = [Blob(f"text {number}".encode()) for number in range(3000)]
    old, new = (blobs.SqlBlobs(database, Scope("acme", name)) for name in ("old", "new"))
    old.write(written)
    execute(url, f"ANALYZE {blobs.TABLE}")
    new.write(written)
    touched = f"""SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables
        WHERE relname = '{blobs.TABLE}'"""

    with database.snapshot():
        [(before,)] = database.query(touched)
        read = new.read([blob.hash for blob in written[:100]])
        [(after,)] = database.query(touched)

    assert read == {blob.hash: blob.data for blob in written[:100]}
    assert after - before == 100
