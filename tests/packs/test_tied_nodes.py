"""An added node that is tied to a module or a service comes with the code in it."""

import pytest

from tests.support import names

TASK = "Rotate the refresh token"


@pytest.fixture(autouse=True)
def mapped(store, shop):
    store.index(shop.write({"pyproject.toml": '[project]\nname = "shop"'}))


def tie(api, key, **fields):
    api.put("/nodes/pager", name="Pager rota", edges=[{"repository": "shop", "key": key}], **fields)


@pytest.mark.parametrize("key", ["module:auth", "service:shop"])
def test_a_node_tied_to_the_module_or_service_of_a_match_is_given(api, store, shop, key):
    tie(api, key)

    pack = store.pack(shop, TASK)

    assert names(pack).count("Pager rota") == 1
    assert names(pack)[0] != "Pager rota"
    assert pack.withheld == 0


def test_a_node_tied_to_another_module_is_not(api, store, shop):
    tie(api, "module:billing")

    assert "Pager rota" not in store.pack(shop, TASK).block


@pytest.mark.parametrize("key", ["module:auth", "service:shop"])
def test_a_node_that_may_not_be_read_is_counted_and_moves_nothing(api, store, shop, key):
    before = store.pack(shop, TASK)
    api.put("/factories/other")
    tie(api, key, stands_for_factory="other")

    after = store.pack(shop, f"{TASK}.")

    assert (after.block, after.items) == (before.block, before.items)
    assert (before.withheld, after.withheld) == (0, 1)


@pytest.mark.parametrize("key", ["billing/invoices.py", "module:billing"])
def test_a_node_tied_to_what_a_branch_changed_is_given_or_counted(api, store, shop, key):
    shop.commit("Package").edit("billing/invoices.py", "- discount", "+ discount")
    tie(api, key)
    assert "Pager rota" in names(store.pack(shop, "review my branch"))

    api.put("/factories/other")
    tie(api, key, stands_for_factory="other")

    pack = store.pack(shop, "review my changes")
    assert ("Pager rota" in pack.block, pack.withheld) == (False, 1)
