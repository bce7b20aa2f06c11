"""Which version of a map a run reads."""

import pytest

TASK = "Rotate the refresh token"


@pytest.fixture
def main(api, store, shop):
    api.put("/workflows/default", repositories=["shop"])
    return store.index(shop, ref="production").version


def test_with_no_usual_name_the_first_ref_stays_the_main_one(api, store, shop, main):
    store.index(shop.edit("auth/vault.py", "gone", "lost"), ref="bugfix")

    assert api.get("/repositories/shop/map")["version"] == main


def test_a_pack_through_a_server_moves_no_branch(served, satchel, store, shop):
    (server, api), main = served, store.index(shop).version
    shop.write({"auth/wip.py": "def rotate_refresh_token(): ..."})

    remote = {"SATCHEL_SERVER": server.url, "SATCHEL_TOKEN": api.token}
    pack = satchel.json("pack", TASK, cwd=shop.path, env=remote)

    assert "auth/wip.py" in [item["path"] for item in pack["items"]]
    assert api.get("/repositories/shop/map")["version"] == main
    assert "of organization default" in satchel("runs", "--org=other", env=remote).stderr


def test_a_run_follows_the_ref_that_it_was_asked_to_read(api, store, shop, main):
    store.index(shop.edit("auth/vault.py", "gone", "lost"), ref="feature")
    api.post(f"{(run := api.start())}/selections", refs={"shop": "feature"})
    assert api.get(run)["newer_maps"] == []

    newer = store.index(shop.edit("auth/tokens.py", "Swap", "Trade"), ref="feature").version

    assert [pin["version"] for pin in api.get(run)["newer_maps"]] == [newer]
    api.refusal(422, "POST", f"{run}/selections", refs={"shop": "production"})
    api.refusal(422, "POST", f"{run}/selections", refs={"other": "main"}, refresh=True)
    assert api.post(f"{run}/selections", refresh=True)["maps"][0]["version"] == newer


def test_a_pack_says_why_it_has_no_code(api, main):
    api.put("/repositories/shop", main_branch="mian")

    [warning] = api.post(f"{api.start()}/selections")["warnings"]

    assert "no map of its main branch" in warning


@pytest.mark.parametrize("path", ["billing/", "./billing/invoices.py", "billing\\invoices.py"])
def test_a_path_counts_however_it_is_typed(api, main, path):
    pack = api.post(f"{api.start()}/selections", paths=[path, "nowhere.py"])

    assert "billing/invoices.py" in [item["path"] for item in pack["items"]]
    assert pack["warnings"] == ["The path 'nowhere.py' is in no map."]


def test_a_named_file_gets_in_though_it_is_prose_and_matches_nothing(store, shop):
    shop.write({f"auth/t{n}.py": f"def rotate_refresh_token_{n}(): ..." for n in range(120)})

    pack = store.pack(shop, TASK, paths=["README.md"], budget_bytes=2000)

    assert "README.md" in [item.path for item in pack.items]


def test_a_run_that_is_held_out_finds_no_code_by_searching(api, main):
    api.put("/switches/default", holdout_percent=100)
    api.patch("/stations/default", grants={"knowledge_search": True})
    api.start(id="run")

    assert api.post("/search", query="rotate")["results"]
    assert api.post("/search", query="rotate", run="run")["results"] == []
