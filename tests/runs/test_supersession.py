from datetime import datetime

import pytest

pytestmark = pytest.mark.both_stores

NODE = {"name": "Refresh token dashboard", "product_link": "metrics"}


def set_up(api, n=0):
    """A crew's run that has been given a source, a map, a linked node and memory."""
    commands = {
        "": {},
        "/repositories/shop": {},
        "/tool-policies/default": {},
        "/factories/default": {},
        "/collections/handbook": {},
        "/collections/vault": {},
        "/skills/review": {"text": "Review."},
        "/workers/lead": {"skill": "review"},
        "/workers/aide": {},
        "/crews/pair": {"leader": "lead", "members": ["aide"]},
        "/product-links/metrics": {},
        "/nodes/dashboard": NODE,
        "/factories/other": {},
        "/workflows/default": {"repositories": ["shop"]},
        "/workflows/other": {},
        "/stations/default": {"crew": "pair", "grants": {"knowledge_search": True}},
        "/stations/other": {},
        "/sources/given": {
            "title": "Rotation",
            "text": "Rotate the refresh token.",
            "collection": "handbook",
        },
        "/sources/sought": {"title": "Parking", "text": "Bicycles go in the cellar."},
        "/sources/unread": {"title": "Lunch", "text": "Soup on Fridays."},
        "/cards/card": {"title": "Rotate the refresh token", "checklist": [{"text": "Test it"}]},
    }
    api.post(
        "/batch", commands=[{"method": "PUT", "path": p, "body": b} for p, b in commands.items()]
    )
    for id, scope, scope_id in [
        ("kept", "workspace", None),
        ("waiting", "station", "default"),
        ("elsewhere", "station", "other"),
    ]:
        api.post("/memories", id=f"{id}{n}", text="Keep it short.", scope=scope, scope_id=scope_id)
    api.post(f"/memories/kept{n}/approve")
    run = api.start(id=f"run{n}")
    items = api.post(f"{run}/briefs", agent="lead")["pack"]["items"]
    assert {item["source"] for item in items} == {None, "given"}
    assert NODE["name"] in {item["name"] for item in items}
    api.post("/search", query="bicycles", run=f"run{n}", agent="lead")
    return run


# A call, its body, and the stream and field that the verdict must name.
SUPERSEDING = [
    ("PATCH /cards/card", {"title": "Other"}, "card/card title"),
    ("PATCH /cards/card", {"description": "More"}, "card/card description"),
    ("PATCH /cards/card", {"fields": {"size": 3}}, "card/card fields"),
    ("PATCH /cards/card", {"checklist": []}, "card/card checklist"),
    ("DELETE /cards/card", {}, "card/card"),
    ("PATCH /cards/card", {"workflow": "other"}, "card/card workflow"),
    ("PATCH /cards/card", {"station": "other"}, "card/card station"),
    ("PATCH /cards/card", {"holds": ["legal"]}, "card/card holds"),
    ("PATCH /stations/default", {"instructions": "Go"}, "station/default instructions"),
    ("PATCH /stations/default", {"autonomy": "supervised"}, "station/default autonomy"),
    ("PATCH /stations/default", {"paused": True}, "station/default paused"),
    ("PATCH /factories/default", {"budget_bytes": 9}, "factory/default budget_bytes"),
    ("PATCH /factories/default", {"paused": True}, "factory/default paused"),
    ("PATCH /workflows/default", {"factory": "other"}, "workflow/default factory"),
    ("PATCH ", {"name": "Shop"}, "workspace/default name"),
    ("PATCH ", {"paused": True}, "workspace/default paused"),
    ("PATCH /workers/lead", {"name": "Lead"}, "worker/lead name"),
    ("PATCH /workers/aide", {"name": "Aide"}, "worker/aide name"),
    ("PATCH /skills/review", {"text": "Skim."}, "skill/review text"),
    ("PATCH /crews/pair", {"members": []}, "crew/pair members"),
    ("PUT /tool-policies/default", {"denied": ["sh"]}, "tool_policy/default denied"),
    ("PATCH /sources/given", {"text": "No."}, "source/given text"),
    ("PATCH /sources/sought", {"text": "No."}, "source/sought text"),
    ("DELETE /sources/given", {}, "source/given"),
    ("PATCH /sources/given", {"collection": "vault"}, "source/given collection"),
    ("PATCH /collections/handbook", {"repository": "other"}, "collection/handbook repository"),
    ("PATCH /workers/lead", {"collections": []}, "worker/lead collections"),
    ("PATCH /factories/default", {"collections": []}, "factory/default collections"),
    ("PATCH /repositories/shop", {"live": False}, "repository/shop live"),
    ("PUT /workflows/default", {}, "workflow/default repositories:shop"),
    ("PATCH /product-links/metrics", {"active": False}, "product_link/metrics active"),
    ("POST /memories/waiting{n}/approve", {}, "memory_scope/station/default memory:waiting{n}"),
    (
        "PATCH /memories/kept{n}",
        {"text": "Be long."},
        "memory_scope/workspace/default memory:kept{n}",
    ),
    ("POST /memories/kept{n}/retire", {}, "memory_scope/workspace/default memory:kept{n}"),
]
HARMLESS = [
    ("POST /cards/card/comments", {"text": "Any news?"}, None),
    ("POST /cards/card/artifacts", {"name": "Plan"}, None),
    ("PATCH /cards/card", {"labels": ["urgent"]}, None),
    ("PATCH /cards/card", {"attachments": [{"name": "Log", "url": "s3://log"}]}, None),
    ("POST /runs/run{n}/ticks", {"item": "Test it"}, None),  # its own tick
    ("POST /memories", {"text": "Perhaps."}, None),
    ("POST /memories/waiting{n}/reject", {}, None),
    ("POST /memories/elsewhere{n}/approve", {}, None),  # memory out of scope
    ("PATCH /stations/other", {"paused": True}, None),
    ("PUT /cards/other", {"title": "Other"}, None),
    ("PATCH /sources/unread", {"text": "Stew."}, None),  # a source never delivered
    ("PATCH /workflows/default", {"repositories": ["shop", "more"]}, None),
    ("PUT /skills/review", {"text": "Review."}, None),  # a save that changes nothing
]


def test_a_run_is_superseded_by_what_it_read_and_by_nothing_else(api, store, shop, clock, subtests):
    store.index(shop)
    owner = api.acting_as("admin", subject="owner")
    for n, (call, body, named) in enumerate(SUPERSEDING + HARMLESS):
        run = set_up(api, n)
        clock.advance(minutes=1)
        method, _, path = call.format(n=n).partition(" ")

        written = owner.call(method, path, **body)
        seen, checked, after = api.get(run), api.post(f"{run}/checkpoints"), api.get(run)

        with subtests.test(f"{call} {body}"):
            assert (seen["status"], seen["out_of_date"]) == ("running", bool(named))
            assert checked["verdict"] == ("superseded" if named else "current")
            assert after["changes"] == checked["changes"]
            if named:
                [found] = checked["changes"]
                assert [found["stream"], *found["fields"]] == named.format(n=n).split()
                assert (found["position"], found["actor"]) == (written["position"], "owner")
                assert datetime.fromisoformat(found["time"]) == clock()
                assert (after["status"], after["reason"]) == ("blocked", "superseded")
        api.post(f"{run}/finish")


def test_other_tools_than_it_started_with_supersede_a_run(api):
    run = api.start(tools=["read", "write"])

    assert api.post(f"{run}/checkpoints", tools=["write", "read"])["verdict"] == "current"
    [change] = api.post(f"{run}/checkpoints", tools=["read", "shell"])["changes"]
    assert change["fields"] == ["tools", "shell", "write"]


def test_a_new_map_is_noted_and_supersedes_nothing(api, store, shop):
    store.index(shop)
    run = set_up(api)
    before = api.post(f"{run}/selections", agent="lead")
    newer = store.index(shop.edit("auth/tokens.py", "Swap a", "Exchange a")).version

    assert api.post(f"{run}/selections", agent="lead")["selection"] == before["selection"]
    assert api.get(run)["newer_maps"] == [{"repository": "shop", "version": newer}]
    assert api.post(f"{run}/checkpoints")["verdict"] == "current"
    assert "Exchange a" in api.post(f"{run}/selections", agent="lead", refresh=True)["block"]


def test_a_change_that_is_undone_still_supersedes(api):
    run = api.start(title="First")
    api.patch("/cards/card", title="Second")
    api.patch("/cards/card", title="First")

    assert len(api.post(f"{run}/checkpoints")["changes"]) == 2


def test_a_source_is_watched_from_when_it_was_first_delivered(api):
    api.put("/sources/note", title="Rotation", text="Rotate the refresh token.")
    run = api.start()
    api.patch("/sources/note", text="Rotate the refresh token daily.")

    assert "daily" in api.post(f"{run}/selections")["block"]
    assert api.post(f"{run}/checkpoints")["verdict"] == "current"


def test_a_superseded_run_takes_usage_and_nothing_else(api):
    run = api.start()
    api.patch("/cards/card", title="Other")
    verdict = api.post(f"{run}/checkpoints")

    for path in ("selections", "briefs", "attempts"):
        assert "blocked (superseded)" in api.refusal(409, "POST", f"{run}/{path}")
    fallback = {"model": "m", "purpose": "fallback", "request_hash": "0" * 64, "size_bytes": 1}
    api.refusal(409, "POST", f"{run}/inputs", **fallback)
    api.post(f"{run}/usage", input_tokens=7)

    assert api.post(f"{run}/checkpoints")["changes"] == verdict["changes"]
    assert api.get(run)["usage"]["input_tokens"] == 7
    assert api.start() != run


@pytest.mark.parametrize(
    ("command", "body"),
    [("publish", {}), ("handoff", {"workflow": "next", "goal": "Ship"}), ("finish", {})],
)
def test_publishing_handing_off_and_finishing_make_their_own_checkpoint(api, command, body):
    api.put("/workflows/next")
    api.patch("/stations/default", grants={"commits": True, "routes": ["next"]})
    run = api.start()
    api.patch("/cards/card", title="Other")

    assert api.post(f"{run}/{command}", **body)["changes"]
    assert api.get(run)["status"] == "blocked"
    assert api.get("/cards/card")["workflow"] == "default"
    assert "run.published.v1" not in {event["type"] for event in api.events()}


def test_detaching_the_repository_that_a_given_source_serves_supersedes(api):
    api.put("/collections/handbook", repository="shop")
    api.put("/workflows/default", repositories=["shop"])
    api.put(
        "/sources/note", title="Rotation", text="Rotate the refresh token.", collection="handbook"
    )
    assert api.post(f"{(run := api.start())}/selections")["items"]

    api.put("/workflows/default")

    assert api.post(f"{run}/checkpoints")["changes"][0]["fields"] == ["repositories:shop"]


def test_a_run_that_is_out_of_date_ticks_nothing(api):
    api.put("/cards/card", title="Rotate", checklist=[{"text": "Test it"}])
    run = api.start()
    api.patch("/cards/card", title="Other")

    assert api.post(f"{run}/ticks", item="Test it")["verdict"] == "superseded"
    assert api.get("/cards/card")["checklist"] == [{"text": "Test it", "done": False}]


def test_a_verdict_counts_the_changes_that_it_does_not_name(api):
    run = api.start()
    edits = [
        {"method": "PUT", "path": "/cards/card", "body": {"title": f"{n}"}} for n in range(503)
    ]
    api.post("/batch", commands=edits)

    for answer in (api.get(run), api.post(f"{run}/checkpoints"), api.get(run)):
        assert (len(answer["changes"]), answer["omitted_changes"]) == (500, 3)


def test_a_claim_with_other_tools_supersedes_the_live_run(api):
    run = api.start(id="first", tools=["sh"])

    assert api.post("/cards/card/claim")["id"] == "first"
    assert api.post("/cards/card/claim", tools=["sh", "deploy"])["id"] != "first"
    assert api.get(run)["changes"][0]["fields"] == ["tools", "deploy"]


def test_making_an_outside_agent_a_worker_supersedes_its_run(api):
    api.post(f"{(run := api.start())}/selections", agent="ide")

    api.put("/workers/ide", collections=[])

    assert api.post(f"{run}/checkpoints")["changes"][0]["stream"] == "worker/ide"
