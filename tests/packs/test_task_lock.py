"""Checking a station's required knowledge may build an index. Other writers go on meanwhile."""

import sqlite3
from contextlib import closing

import pytest

from api.checkouts.client import open_checkout
from api.wiring import wire
from tests.calls import in_process


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "once"}])
def test_starting_a_task_builds_no_index_under_the_writer_lock(store, shop, clock, headers):
    was_locked = set()

    def try_the_lock(*_):
        with closing(sqlite3.connect(store.home / "satchel.db", timeout=0)) as other:
            try:
                other.execute("BEGIN IMMEDIATE")
                was_locked.add(False)
            except sqlite3.OperationalError:
                was_locked.add(True)

    shop.write({"docs/adr/1.md": "# Queues\n\nStatus: Accepted"})
    store.checkout_client.map(open_checkout(store.settings, shop.path, None))
    store.use(wire(store.settings, try_the_lock))
    with in_process(store, clock) as api:
        api.patch("/stations/default", requires=[{"kind": "decision"}])
        task = {"repository": "shop", "worktree": "here", "task": "Rotate the token"}

        started = api.send("POST", "/tasks", task, headers).json()

    assert (started["status"], was_locked) == ("running", {False})
