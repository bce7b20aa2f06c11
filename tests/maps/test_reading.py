"""A command with nothing to record takes no lock, and a typed task is what gets packed."""

import sqlite3
from contextlib import closing

import pytest

from api.checkouts.client import open_checkout
from tests.support import names


@pytest.mark.parametrize(
    "command", [("index",), ("search", "token"), ("manifest", "--task=token"), ("map", "find")]
)
def test_an_unchanged_checkout_is_read_while_another_process_writes(satchel, store, shop, command):
    store.index(shop)

    with closing(sqlite3.connect(store.home / "satchel.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        result = satchel(*command, cwd=shop.path, env={"SATCHEL_MAX_LOCK_SECONDS": "1"})

    assert result.returncode == 0, result.stderr


@pytest.mark.both_stores
def test_looking_for_a_checkouts_map_records_nothing(api, store, shop):
    checkout, before = open_checkout(store.settings, shop.path, None), len(store.events())

    assert store.checkout_client.whole_map(checkout, "shop").version is None
    assert store.checkout_client.search(checkout, "token", as_of=before).results == ()
    assert store.checkout_client.navigation(checkout, "token", refresh=False) == ()
    assert len(store.events()) == before


@pytest.mark.parametrize("edit", [{"title": "Invoice total"}, {"description": "invoice_total"}])
def test_a_task_is_packed_as_typed_though_its_card_was_reworded(api, store, shop, edit):
    first = store.pack(shop, "Rotate the refresh token")
    card = f"/cards/{api.get(f'/runs/{first.run}')['card']}"
    reworded = api.patch(card, **edit)

    again = store.pack(shop, "Rotate the refresh token")

    assert names(again) == names(first)
    assert api.get(card)["version"] == reworded["version"]
    assert store.pack(shop, "Rotate the refresh token").run == again.run
