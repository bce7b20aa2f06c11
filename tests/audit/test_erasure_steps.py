"""An erasure holds the lock briefly, and is finished however it is interrupted."""

import gc
import sqlite3
import subprocess
import sys
import weakref
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import date

import pytest
from msgspec import structs

from api.checkouts.client import open_checkout
from api.clients.local import owner
from application.audit.erasing import Erase, erase
from application.audit.retention import EraseBefore, erase_before
from application.audit.upkeep import catch_up
from application.audit.verification import Verify, verify
from application.core.context import Context
from application.maps.upload import RecordMap, record_map
from domain.errors import Unavailable
from tests.calls import Server, eventually
from tests.support import ROOT, SCOPE, SHOP, Repo, Store

PRIVATE = "Quillfeather"
TASK = "Rotate the refresh token"

KILLED_PAST_ITS_COMMIT = f"""
import os, signal
from contextlib import contextmanager
from api.clients.local import LocalClient
from api.settings import read_settings
from api.wiring import wire
from application.audit.erasing import Erase, erase

services = wire(read_settings())
head, writing = services.log.head(), services.writer.writing

@contextmanager
def fatal():
    with writing():
        yield
    if services.log.head() > head:
        os.kill(os.getpid(), signal.SIGKILL)

services.writer.writing = fatal
LocalClient(services)(erase, Erase(containing="{PRIVATE}"))
"""


class Watched:
    """A writer that lets a test act before each transaction, and notes the blobs that each took."""

    def __init__(self, store, before=lambda: None):
        self.taken = []
        self._writer, self._before = store.services.writer, before
        self.services = replace(store.services, writer=self)

    def __getattr__(self, name):
        return getattr(self._writer, name)

    @contextmanager
    def writing(self):
        self._before()
        with self._writer.writing():
            self.taken.append(0)
            yield

    def append(self, scope, stream, events, *rest):
        self.taken[-1] += sum(len(getattr(event, "blobs", ())) for event in events)
        return self._writer.append(scope, stream, events, *rest)

    def call(self, use_case, request):
        return use_case(Context(self.services, owner(SCOPE.organization)), request)


def traces(store, bodies):
    """The text as the caches have it, and the compressed bodies that are no longer in a row."""
    stored, left = (
        store.everything_stored(),
        {row[0] for row in store.sql("SELECT body FROM satchel_blobs")},
    )
    assert set(bodies) - left
    return [one for one in (PRIVATE.encode(), *(set(bodies) - left)) if one in stored]


@pytest.fixture
def bodies(store, shop):
    store.pack(shop.write({f"{PRIVATE}.py": f"def {PRIVATE}(): ..."}), TASK)
    return [body for (body,) in store.sql("SELECT body FROM satchel_blobs")]


def kill_an_erasure(satchel):
    command = [sys.executable, "-c", KILLED_PAST_ITS_COMMIT]
    environment = satchel.environment() | {"PYTHONPATH": str(ROOT)}
    assert subprocess.run(command, env=environment).returncode == -9


@pytest.mark.both_stores
@pytest.mark.parametrize("command", [("token", "list"), ("export", "export.gz")], ids=" ".join)
def test_any_next_command_finishes_an_erasure_that_was_killed(satchel, store, bodies, command):
    kill_an_erasure(satchel)
    assert traces(store, bodies)

    assert satchel(*command, cwd=store.home.parent).returncode == 0

    assert traces(store, bodies) == []


@pytest.mark.both_stores
def test_a_running_server_finishes_an_erasure_that_was_killed(satchel, store, bodies):
    with Server(satchel) as server:
        assert server.url
        kill_an_erasure(satchel)

        def is_clear():
            with suppress(subprocess.CalledProcessError):  # a file went while it was being read
                return not traces(store, bodies)

        eventually(is_clear, seconds=30)


def test_a_long_read_stops_no_command_and_the_first_after_it_finishes(satchel, store, bodies):
    with closing(sqlite3.connect(store.home / "satchel.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM sqlite_master").fetchall()
        kill_an_erasure(satchel)
        assert satchel("token", "list").returncode == 0
        assert traces(store, bodies)

    assert satchel("token", "list").returncode == 0

    assert traces(store, bodies) == []


def test_an_index_that_is_built_during_an_erasure_is_not_left_on_disk(store, shop):
    version = store.index(shop.write({"a.py": f"def {PRIVATE}(): ..."})).version
    index, other = store.services.workspace_models.of(SCOPE).index, Store(store.home)

    other.call(erase, Erase(containing=PRIVATE))
    index.map(SCOPE, "again", version)
    index.collection(SCOPE, "late", ())

    assert list((store.home / "cache" / "arrays").glob("*view*")) == []


@pytest.fixture
def many(store, clock, tmp_path):
    """Six versions of 200 files, all unused for days, and a present one."""
    store.use(replace(store.services, now=clock))
    repo = Repo(tmp_path / "many")
    for version in range(7):
        text = PRIVATE if version < 6 else "Clean"
        repo.write({f"{n}.txt": f"{text} {version} {n}" for n in range(200)})
        store.checkout_client.map(open_checkout(store.settings, repo.path, None))
    clock.advance(days=10)


WAYS = pytest.mark.parametrize(
    "way",
    [(erase, Erase(containing=PRIVATE)), (erase_before, EraseBefore(date(2026, 3, 15)))],
    ids=["by text", "by age"],
)


@WAYS
@pytest.mark.both_stores
def test_a_large_erasure_is_many_small_ones_and_can_be_taken_up_again(store, many, way):
    def fail_the_second():
        if watched.taken:
            raise Unavailable("The disk is full.")

    watched = Watched(store, fail_the_second)
    with pytest.raises(Unavailable):
        watched.call(*way)
    assert store.call(verify, Verify()).intact

    (again := Watched(store)).call(*way)

    assert max(watched.taken + again.taken) < 1500 < 2400 <= sum(watched.taken + again.taken)
    assert PRIVATE.encode() not in store.everything_stored()
    assert store.call(verify, Verify()).intact


@WAYS
def test_a_dry_run_takes_no_lock_and_counts_what_the_real_one_takes(store, many, way):
    use_case, request = way

    planned = (watched := Watched(store)).call(use_case, structs.replace(request, dry_run=True))

    assert (watched.taken, planned.blobs) == ([], store.call(*way).blobs)


@pytest.mark.both_stores
def test_what_is_saved_while_an_erasure_is_planned_is_erased_too(api, store):
    api.put("/cards/early", title=PRIVATE)
    watched = Watched(store, lambda: api.put("/cards/late", title=PRIVATE))

    assert watched.call(erase, Erase(containing=PRIVATE)).removed == ("card/early", "card/late")


@pytest.mark.both_stores
def test_two_erasures_at_once_do_not_undo_each_other(api, store, shop):
    store.index(shop.write({f"{PRIVATE}.py": "x = 1", "janedoe.py": "x = 2"}))
    watched = Watched(store, lambda: api.post("/erasures", containing="janedoe"))

    watched.call(erase, Erase(containing=PRIVATE))

    paths = [file[0] for file in api.get("/repositories/shop/listing")["files"]]
    assert (paths.count("[masked]"), len(paths)) == (2, len(SHOP) + 2)
    assert api.post("/v1/verify")["intact"]


def test_recording_the_version_that_is_current_takes_no_lock(store, shop):
    version, watched = store.index(shop).version, Watched(store)

    watched.call(record_map, RecordMap("shop", "main", version))
    assert watched.taken == []

    watched.call(record_map, RecordMap("shop", "other", version))
    assert watched.taken == [0]


def test_an_idle_server_lets_go_of_an_index_that_another_process_has_cleared(store, shop):
    version = store.index(shop.write({"a.py": f"def {PRIVATE}(): ..."})).version
    view = weakref.ref(
        store.services.workspace_models.of(SCOPE).index.map(SCOPE, "shop", version).view
    )
    Store(store.home).call(erase, Erase(containing=PRIVATE))
    assert view()

    catch_up(store.services)

    gc.collect()
    assert view() is None
