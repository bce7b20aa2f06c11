"""Asking again for a pack that has not changed is a read, and does each step once."""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from api.clients.local import owner
from application.core.context import Context
from application.packs.selections import Select, select, selector_for
from application.packs.tasks import split_task
from domain.packs.task import read_task
from domain.runs.run import RUN
from infrastructure.store.database import SqlDatabase
from infrastructure.store.log import EventLog

TASK = "Rotate the refresh token"


@contextmanager
def observed(*functions):
    """For each of the functions, the arguments of every call that this thread makes to it."""
    by_code, calls = {one.__code__: one for one in functions}, defaultdict(list)

    def note(frame, event, _):
        if event == "call" and frame.f_code in by_code:
            calls[by_code[frame.f_code]].append(dict(frame.f_locals))

    sys.setprofile(note)
    try:
        yield calls
    finally:
        sys.setprofile(None)


@pytest.fixture
def first(store, shop):
    """A pack that the read models have caught up with."""
    store.pack(shop, TASK)
    return store.pack(shop, TASK)


@pytest.mark.both_stores
def test_a_repeat_is_answered_while_another_writer_has_the_lock(store, shop, first):
    with ThreadPoolExecutor(1) as pool, store.services.writer.writing():
        assert pool.submit(store.pack, shop, TASK).result(timeout=20) == first


def test_a_repeat_splits_and_reads_the_task_once_in_a_bounded_number_of_queries(store, shop, first):
    with observed(split_task, read_task, SqlDatabase.peek) as calls:
        assert store.pack(shop, TASK) == first

    assert (len(calls[split_task]), len(calls[read_task])) == (1, 1)
    assert 0 < len(calls[SqlDatabase.peek]) <= 64


def test_selecting_again_folds_the_run_once_and_asks_for_nothing_twice(store, first):
    with observed(EventLog.fold, SqlDatabase.peek) as calls:
        assert store.call(select, Select(run=first.run, today=first.date)) == first

    asked = Counter((one["statement"], one["parameters"]) for one in calls[SqlDatabase.peek])
    # Every query of a read model first checks that model's cursor.
    repeated = [one for one, times in asked.items() if times > 1 and one[1] != ("catalog",)]
    assert [one["decider"] for one in calls[EventLog.fold]].count(RUN) == 1
    assert (bool(asked), repeated) == (True, [])


@pytest.mark.both_stores
def test_many_requests_at_once_for_a_changed_pack_record_it_once(store, shop, first):
    store.index(shop.edit("auth/tokens.py", "already expired", "lapsed"))
    request = Select(run=first.run, refresh=True, today=first.date)

    with ThreadPoolExecutor(6) as pool:
        packs = list(pool.map(lambda _: store.call(select, request), range(18)))

    assert {(pack.selection, pack.revision) for pack in packs} == {(packs[0].selection, 2)}


def test_a_repeat_that_was_ranked_before_an_erasure_is_not_the_answer(api, store, first):
    request = Select(run=first.run, today=first.date)
    selector = selector_for(Context(store.services, owner("default")), request)
    assert selector.already_recorded() == first

    api.post("/erasures", containing="already expired")

    assert selector.already_recorded() is None


def test_a_repeat_under_an_idempotency_key_keeps_its_answer_for_a_retry(api, store, shop, first):
    path, key = f"/runs/{first.run}/selections", {"Idempotency-Key": "again"}
    request = {"refresh": True, "today": str(first.date)}
    answer = api.send("POST", path, request, key).json()
    store.index(shop.edit("auth/tokens.py", "already expired", "lapsed"))

    assert answer["selection"] == first.selection
    assert api.send("POST", path, request, key).json() == answer
