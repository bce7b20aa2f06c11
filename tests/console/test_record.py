"""The calls that the console's pages rest on, and the history that the demo leaves."""

import subprocess
import sys

from tests.support import ROOT

CHAIN = {
    "start.py": "from middle import relay\n\ndef rotate_token():\n    return relay()\n",
    "middle.py": "from end import store\n\ndef relay():\n    return store()\n",
    "end.py": "def store():\n    return 1\n",
}


def test_a_selections_map_leads_from_its_seeds_hop_by_hop(api, store, repo):
    pack = store.pack(repo.write(CHAIN).commit("Start"), "rotate_token")

    found = api.get(f"/selections/{pack.selection}/map")

    stops = found["trail"]["stops"]
    hops = {stop["subject"]["name"]: stop["hops"] for stop in stops}
    names = [stop["subject"]["name"] for stop in stops]
    legs = [(names[leg["source"]], names[leg["target"]]) for leg in found["trail"]["legs"]]
    assert [hops[name] for name in ("rotate_token", "relay", "store")] == [0, 1, 2]
    assert {("rotate_token", "relay"), ("relay", "store")} <= set(legs)
    assert found["identical"]


def test_lag_is_counted_without_catching_up(api):
    api.get("/cards")
    api.put("/cards/one", title="One")

    assert [api.get("/v1/read-models/lag")["events"]["catalog"] for _ in range(2)] == [1, 1]
    api.get("/cards")
    assert api.get("/v1/read-models/lag")["events"]["catalog"] == 0


def test_a_time_stands_for_the_last_position_by_then(api, clock):
    then = api.put("/cards/one", title="One")["position"]
    clock.advance(hours=2)
    api.put("/cards/two", title="Two")

    found = api.get("/v1/position", as_of=clock.ago(hours=1))

    assert found == {"position": then, "time": "2026-03-10T12:00:00Z", "head": then + 1, "start": 0}


def test_the_demo_leaves_a_crew_a_revision_and_a_superseded_run(satchel, shop, api):
    demo = [sys.executable, ROOT / "examples" / "demo.py", shop.path]
    subprocess.run(demo, env=satchel.environment(), check=True, capture_output=True)

    crew, *others = api.get("/runs")["items"]
    selections = api.get(f"/runs/{crew['id']}/context-usage")["selections"]
    assert [run["reason"] for run in others] == ["completed", "superseded"]
    assert {(one["role"], one["revision"]) for one in selections} == {
        *(("leader", 1), ("member", 1), ("member", 2), ("reviewer", 1))
    }
