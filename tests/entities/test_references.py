"""What is in use cannot be removed, and an id that is used again inherits nothing."""

import pytest

from application.core.context import Context, Request
from application.core.session import writing
from domain.access.token import Caller
from domain.entities.configuration import FACTORY
from domain.entities.source import COLLECTION
from tests.support import SCOPE

pytestmark = pytest.mark.both_stores

USES = [  # what is used, with its body; its user, with a body that names it
    ("workers", {}, "stations", {"worker": "used"}),
    ("workers", {}, "crews", {"leader": "default", "reviewers": ["used"]}),
    ("workflows", {}, "stations", {"workflow": "used"}),
    ("workflows", {}, "stations", {"grants": {"routes": ["used"]}}),
    ("workflows", {}, "cards", {"title": "A", "workflow": "used"}),
    ("collections", {}, "sources", {"title": "A", "text": "B", "collection": "used"}),
    ("collections", {}, "workers", {"collections": ["used"]}),
    ("collections", {}, "factories", {"collections": ["used"]}),
    ("factories", {}, "workflows", {"factory": "used"}),
    ("factories", {}, "nodes", {"name": "A", "stands_for_factory": "used"}),
    ("skills", {"text": "A"}, "workers", {"skill": "used"}),
    ("crews", {"leader": "default"}, "stations", {"crew": "used"}),
    ("tool-policies", {}, "stations", {"tool_policy": "used"}),
    ("product-links", {}, "nodes", {"name": "A", "product_link": "used"}),
    ("stations", {}, "cards", {"title": "A", "station": "used"}),
    ("templates", {}, "cards", {"title": "A", "template": "used"}),
    ("work-orders", {"title": "A"}, "cards", {"title": "A", "work_order": "used"}),
]


def test_what_is_in_use_is_not_removed_until_its_user_is(api):
    for kind, body, user, naming in USES:
        api.put(f"/{kind}/used", **body)
        api.put(f"/{user}/user", **naming)

        assert "'user'" in api.refusal(409, "DELETE", f"/{kind}/used"), (kind, user)

        api.delete(f"/{user}/user")
        api.delete(f"/{kind}/used")


def test_a_batch_counts_the_users_that_it_has_itself_made_and_removed(api):
    for kind, body, user, naming in USES:
        puts = [
            {"method": "PUT", "path": f"/{kind}/used", "body": body},
            {"method": "PUT", "path": f"/{user}/user", "body": naming},
        ]
        deletes = [{"method": "DELETE", "path": one["path"]} for one in reversed(puts)]

        api.refusal(409, "POST", "/batch", commands=[*puts, deletes[1]])
        api.post("/batch", commands=puts)
        api.post("/batch", commands=deletes)


def test_a_refusal_names_ten_users_and_says_that_there_are_more(api):
    api.put("/workers/used")
    for number in range(12):
        api.put(f"/stations/s{number}", worker="used")

    detail = api.refusal(409, "DELETE", "/workers/used")

    assert (detail.count("station '"), "and more" in detail) == (10, True)


def test_a_station_is_in_use_by_its_memory_until_that_is_retired(api):
    api.put("/stations/review")
    api.post("/memories", id="note", text="Be strict.", scope="station", scope_id="review")
    api.post("/memories/note/approve")

    assert "memory 'note'" in api.refusal(409, "DELETE", "/stations/review")

    api.post("/memories/note/retire")
    api.delete("/stations/review")


def remove_alone(store, kind, id):
    """As a store of the first format may have it: removed, with all that named it left behind."""
    with writing(Context(store.services, Caller(SCOPE.organization, "admin")), Request()) as locked:
        locked.append(kind.stream(id), [kind.removed()])


@pytest.mark.parametrize("left_behind", [False, True])
def test_a_new_factory_has_none_of_the_switches_of_an_old_one(api, store, left_behind):
    api.put("/factories/trial")
    api.put("/switches/trial", holdout_percent=100)
    if left_behind:
        remove_alone(store, FACTORY, "trial")
    else:
        api.delete("/factories/trial")

    api.put("/factories/trial")

    api.refusal(404, "GET", "/switches/trial")


def test_a_new_collection_gets_none_of_the_sources_that_an_old_one_left(api, store):
    api.put("/collections/team")
    api.put("/sources/pay", title="Pay", text="Bands", collection="team")
    remove_alone(store, COLLECTION, "team")

    assert "source 'pay'" in api.refusal(409, "PUT", "/collections/team")

    api.patch("/sources/pay", collection="default")
    api.put("/collections/team")


def test_a_new_card_has_none_of_the_pull_requests_or_trouble_of_an_old_one(api, store, shop, clock):
    store.index(shop)
    card = {"title": "Rotate the refresh token", "workflow": "shop"}
    then = {"card": "card", "occurred_at": clock.ago(days=60)}

    def signals(path):
        run = api.start()
        items = api.post(f"{run}/selections")["items"]
        api.post(f"{run}/cancel")
        return {name for one in items if one["path"] == path for name in one["signals"]}

    api.put("/cards/card", **card)
    untouched = signals("billing/invoices.py")
    api.put("/pull-requests/old", repository="shop", files=["billing/invoices.py"], **then)
    assert signals("billing/invoices.py") != untouched

    api.delete("/cards/card")
    api.put("/pull-requests/old", **api.get("/pull-requests/old"))
    api.put("/cards/card", **card)
    api.put("/reverts/new", **then)

    assert signals("billing/invoices.py") == untouched
