"""How work orders, pull requests, incidents and added nodes bear on a pack."""

import pytest

pytestmark = pytest.mark.both_stores


@pytest.fixture(autouse=True)
def mapped(api, store, shop):
    store.index(shop)
    api.put("/workflows/default", repositories=["shop"])


def pack(api, card="card", **options):
    run = api.start(card, **options)
    packed = api.post(f"{run}/selections")
    api.post(f"{run}/cancel")
    return packed


def signals(api):
    items = pack(api)["items"]
    return {name for item in items if item["path"] == "auth/tokens.py" for name in item["signals"]}


def test_pull_requests_count_for_thirty_days_and_trouble_for_a_hundred_and_eighty(api, clock):
    before = signals(api)
    api.put("/cards/earlier", title="Earlier")
    touched = {"repository": "shop", "files": ["auth/tokens.py"], "card": "earlier"}

    api.put("/pull-requests/1", **touched, occurred_at=clock.ago(days=31))
    assert signals(api) == before
    api.put("/pull-requests/1", **touched, occurred_at=clock.ago(days=29))
    [_] = recent = signals(api) - before
    for kind in ("reverts", "production-issues"):
        api.put(f"/{kind}/1", card="earlier", occurred_at=clock.ago(days=179))
        assert len(signals(api) - before - recent) == 1
        api.put(f"/{kind}/1", card="earlier", occurred_at=clock.ago(days=181))
        assert signals(api) - before == recent


def test_files_that_the_work_order_has_touched_are_seeds(api, clock):
    api.put("/work-orders/q1", title="First quarter")
    api.put("/cards/sibling", title="Sibling", work_order="q1")
    api.put("/cards/card", title="Rotate the refresh token", work_order="q1")
    assert "billing/invoices.py" not in pack(api)["block"]

    touched = {"repository": "shop", "files": ["billing/invoices.py"], "card": "sibling"}
    api.put("/pull-requests/1", **touched, occurred_at=clock.ago(days=90))

    assert "billing/invoices.py" in pack(api)["block"]


def test_at_most_ten_open_incidents_on_a_seeds_component_are_offered_worst_first(api, clock):
    def report(id, **fields):
        usual = {"title": id, "component": "auth", "severity": 3, "occurred_at": clock.ago(days=1)}
        return api.put(f"/incidents/{id}", **usual | fields)

    for number in range(11):
        report(f"usual{number}")
    report("worst", severity=1)
    report("over", severity=1, status="resolved")
    assert report("unrelated", severity=1, component="billing")["warnings"] == []
    assert "matches no service" in report("astray", component="nowhere")["warnings"][0]

    offered = [item["name"] for item in pack(api)["items"] if item["kind"] == "incident"]

    assert (len(offered), offered[0]) == (10, "worst")
    assert not {"over", "unrelated", "astray"} & set(offered)


def test_only_attached_and_live_repositories_supply_nodes(api):
    assert pack(api)["items"]
    api.patch("/repositories/shop", live=False)
    assert pack(api)["items"] == []
    api.patch("/repositories/shop", live=True)
    api.put("/workflows/default")
    assert pack(api)["items"] == []


def test_a_node_that_may_not_enter_is_withheld_counted_and_not_walked_through(api):
    api.put("/product-links/off", active=False)
    api.put("/factories/other")
    plain = pack(api)
    ends = ("auth/tokens.py", "billing/invoices.py")
    edges = [{"repository": "shop", "key": key} for key in ends]
    for id, field in [
        ("off", "product_link"),
        ("other", "stands_for_factory"),
        ("elsewhere", "stands_for_workspace"),
    ]:
        api.put(f"/nodes/{id}", name="Refresh token board", edges=edges, **{field: id})
    api.put("/nodes/far", name="Rotate the refresh token", product_link="off")

    guarded = pack(api)

    assert (guarded["items"], guarded["withheld"]) == (plain["items"], 3)
    api.put("/nodes/own", name="Our factory", edges=edges, stands_for_factory="default")
    assert "Our factory" in pack(api)["block"]
