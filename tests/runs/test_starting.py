"""Which station a run gets, and what it needs before it starts."""

import pytest

from domain.entities.configuration import SKILL, TOOL_POLICY
from tests.support import SCOPE

pytestmark = pytest.mark.both_stores


def test_the_default_station_stands_in_only_for_a_workflow_with_none(api):
    api.put("/workflows/qa")
    for id in "abc":
        api.put(f"/cards/{id}", title="Check it", workflow="qa")
    assert api.post("/runs", card="a")["station"] == "default"

    for id in ("triage", "check"):
        api.put(f"/stations/{id}", workflow="qa")

    assert api.post("/runs", card="b")["station"] == "triage"
    assert "belongs to workflow" in api.refusal(409, "POST", "/runs", card="c", station="default")


@pytest.mark.parametrize(
    "text", ["---\nstatus: superseded\n---\nBe kind.", "", " \n", "---\nowner: qa\n---\n"]
)
def test_knowledge_that_cannot_be_delivered_meets_no_requirement(api, text):
    api.patch("/stations/default", requires=[{"kind": "policy"}])
    api.put("/sources/policy", title="Policy", kind="policy", text=text)

    assert api.get(api.start())["missing"] == ["policy"]


def test_a_repositorys_decision_record_meets_a_requirement_of_no_age(api, store, shop):
    store.index(shop.write({"docs/adr/1.md": "# Queues\n\nStatus: Accepted"}))
    api.put("/workflows/default", repositories=["shop"])
    needs = [{"kind": "decision"}, {"kind": "decision", "max_age_days": 9}]
    api.patch("/stations/default", requires=needs)

    assert api.get(api.start())["missing"] == ["decision at most 9 days old"]


def remove(store, kind, id):
    """An earlier release let what was in use be removed."""
    now = store.services.now()
    store.services.writer.append(SCOPE, kind.stream(id), [kind.removed()], "admin", now)


def test_a_worker_whose_skill_is_gone_does_not_start(api, store):
    api.put("/workers/default", skill="review")
    api.put("/cards/card", title="Check it")
    remove(store, SKILL, "review")

    assert "skill 'review'" in api.refusal(409, "POST", "/runs", card="card")


def test_a_station_whose_tool_policy_is_gone_does_not_start(api, store):
    api.put("/tool-policies/strict")
    api.put("/stations/default", tool_policy="strict")
    api.put("/cards/card", title="Check it")
    remove(store, TOOL_POLICY, "strict")

    assert "tool policy 'strict'" in api.refusal(409, "POST", "/runs", card="card")


def test_a_claim_does_not_join_a_run_that_reads_other_refs(api, store, shop):
    store.index(shop, ref="feature")
    api.put("/workflows/default", repositories=["shop"])
    api.start()

    api.refusal(409, "POST", "/cards/card/claim", refs={"shop": "feature"})


@pytest.mark.parametrize("path", ["/runs", "/cards/card/claim"])
def test_a_ref_with_no_map_is_refused_at_the_start_with_those_there_are(api, store, shop, path):
    api.put("/workflows/default", repositories=["shop"])
    api.put("/cards/card", title="Check it")
    card = {"card": "card"} if path == "/runs" else {}
    assert "no map yet" in api.refusal(404, "POST", path, refs={"shop": "main"}, **card)
    version = store.index(shop).version
    store.index(shop, ref="feature")

    refusal = api.refusal(404, "POST", path, refs={"shop": "featrue"}, **card)

    assert "'featrue'. It has maps at: feature, main." in refusal
    assert api.get("/runs")["items"] == []
    assert api.post(path, refs={"shop": version}, **card)["status"] == "running"
