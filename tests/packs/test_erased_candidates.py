"""An erasure finds the edges and generated sections that name what it erases, and no others."""

import pytest

from domain.log.blob import from_blob
from domain.runs.selection import Choice, SelectionRecorded
from tests.support import SCOPE

PRIVATE = "quillfeather"
TASK = "Rotate the refresh token"


def candidates(store):
    [event] = [one.event for one in store.events() if isinstance(one.event, SelectionRecorded)]
    return from_blob(store.services.blobs(SCOPE), event.choice, Choice).candidates


def edges(store):
    return {one.name for one in candidates(store) if one.kind == "edge"}


def test_an_edge_into_an_erased_file_goes_and_the_other_edges_stay(api, store, shop):
    shop.write({"auth/keys.py": f"def {PRIVATE}(token):\n" + "    pass\n" * 9})
    shop.edit("auth/tokens.py", "Vault.forget(token)", f"Vault.forget({PRIVATE}(token))")
    shop.edit("auth/tokens.py", "import Vault", f"import Vault\nfrom auth.keys import {PRIVATE}")
    pack, before = store.pack(shop, TASK, budget_bytes=100), edges(store)
    into_erased = {name for name in before if PRIVATE in name}
    assert set() < into_erased < before

    api.post("/erasures", repository="shop", path="auth/keys.py")

    assert edges(store) == before - into_erased
    assert api.get(f"/selections/{pack.selection}")["block"] == pack.block


def test_an_edge_of_an_erased_node_goes(api, store, shop):
    store.index(shop)
    end = {"repository": "shop", "key": "auth/tokens.py::Rotator.rotate"}
    api.put("/nodes/board", name=f"{PRIVATE} token board", edges=[end])
    assert PRIVATE not in store.pack(shop, TASK, budget_bytes=60).block
    assert PRIVATE in str(edges(store))

    api.post("/erasures", entity="node/board")

    assert PRIVATE not in str(candidates(store))


@pytest.mark.parametrize("namesakes", [[], ["a/pyproject.toml"]], ids=["alone", "second"])
def test_a_section_about_a_service_goes_with_the_file_that_named_it(api, store, shop, namesakes):
    manifest = f'[project]\nname = "{PRIVATE}"'
    shop.write(dict.fromkeys([*namesakes, "auth/pyproject.toml"], manifest))
    store.pack(shop, TASK, budget_bytes=100)
    assert PRIVATE in str([one.name for one in candidates(store) if one.kind == "doc"])

    api.post("/erasures", repository="shop", path="auth/pyproject.toml")

    assert PRIVATE not in str(candidates(store))
    assert "doc" in [one.kind for one in candidates(store)]
