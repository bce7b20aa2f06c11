"""An added node is given only where it belongs, and a run stops when one that it has changes."""

import pytest

NAME = "Rotate the refresh token dashboard"
ROTATE = {"repository": "shop", "key": "auth/tokens.py::Rotator.rotate"}


@pytest.fixture(autouse=True)
def workspace(api, store, shop):
    store.index(shop)
    api.put("/workflows/default", repositories=["shop"])
    api.patch("/stations/default", grants={"knowledge_search": True})
    api.put("/product-links/metrics")


@pytest.mark.parametrize("attached", [["shop"], ["shop", "dead"]])
def test_a_node_tied_only_to_repositories_out_of_reach_changes_nothing(api, attached):
    api.put("/repositories/dead", live=False)
    api.put("/workflows/default", repositories=attached)
    run = api.start(id="run")

    def got(agent):
        found = api.post("/search", query="dashboard", run="run")["results"]
        return api.post(f"{run}/selections", agent=agent)["items"], found

    before, edges = got("first"), [{"repository": "dead", "key": "app.py"}]
    api.put("/nodes/board", name=NAME, edges=edges)

    assert got("second") == before
    api.put("/nodes/board", name=NAME, edges=[*edges, ROTATE])
    assert NAME in api.post(f"{run}/selections")["block"]


@pytest.mark.parametrize(
    ("method", "path", "body", "closed"),
    [
        ("PATCH", "/product-links/metrics", {"active": False}, [True, True]),
        ("DELETE", "/nodes/board", {}, [True, True]),
        ("PUT", "/workflows/default", {}, [True, True]),
        ("PATCH", "/nodes/till", {"stands_for_factory": "other"}, [False, True]),
    ],
)
def test_an_added_edge_opens_only_while_both_of_its_ends_do(api, method, path, body, closed):
    api.put("/nodes/till", name="Till that must rotate the refresh token")
    api.put("/nodes/board", name=NAME, product_link="metrics", edges=[ROTATE, {"key": "till"}])
    run = api.start()
    agent = api.holding(api.post(f"{run}/attempts")["token"])
    items = agent.post(f"{run}/selections")["items"]
    edges = sorted((i["name"], i["citation"]) for i in items if i["name"].startswith(f"{NAME} dep"))

    def refused():
        return [agent.send("GET", f"/citations/{one}").status_code == 404 for _, one in edges]

    assert refused() == [False, False]
    api.call(method, path, **body)
    assert refused() == closed


def test_only_a_node_that_was_delivered_supersedes_a_run(api):
    api.put("/nodes/board", name=NAME)
    api.put("/nodes/canteen", name="Soup")
    run = api.start()
    assert NAME in api.post(f"{run}/selections")["block"]

    api.delete("/nodes/canteen")
    api.delete("/nodes/board")

    assert [one["stream"] for one in api.post(f"{run}/checkpoints")["changes"]] == ["node/board"]
