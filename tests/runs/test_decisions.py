import pytest

pytestmark = pytest.mark.both_stores

INPUT = {"model": "m", "purpose": "evaluator", "request_hash": "0" * 64, "size_bytes": 1}


@pytest.fixture
def run(api):
    api.put("/workflows/qa")
    api.put("/workers/critic", skill="review")
    api.put("/templates/done", criteria=["Tests pass"])
    api.patch("/stations/default", grants={"routes": ["qa"]})
    run = api.start()
    api.put("/cards/card/artifacts/diff", name="Diff", text="First")
    return run


def opened(api, run, **fields):
    usual = {"kind": "evaluator", "worker": "critic", "template": "done", "assignment": "Review it"}
    evidence = {"evidence": {"artifacts": ["diff"]}, "evidence_hash": "1" * 64}
    return f"{run}/decisions/{api.post(f'{run}/decisions', **usual | evidence | fields)['id']}"


CHANGES = [
    ("/cards/card/artifacts/diff", {"text": "Second"}, "artifact/card/diff"),
    ("/templates/done", {"criteria": ["Anything"]}, "template/done"),
    ("/workers/critic", {"name": "Critic"}, "worker/critic"),
    ("/skills/review", {"text": "Skim."}, "skill/review"),
]


def test_a_change_stops_a_decision_whose_reply_then_neither_approves_nor_routes(api, run):
    for path, body, stream in CHANGES:
        decision = opened(api, run)
        assert api.post(f"{decision}/checkpoints")["status"] == "open"
        api.patch(path, **body)
        id = decision.rpartition("/")[2]
        assert "out of date" in api.refusal(409, "POST", f"{run}/inputs", **INPUT, decision=id)

        stopped = api.post(f"{decision}/result", action="approve", workflow="qa")

        assert (stopped["status"], stopped["action"]) == ("stopped", None)
        assert [one["stream"] for one in stopped["changes"]] == [stream]
        assert api.post(f"{decision}/fallback")["id"] == id
        api.post(f"{run}/usage", input_tokens=1, decision=id)

    assert api.get("/cards/card")["workflow"] == "default"
    assert (api.get(run)["status"], api.get(run)["usage"]["input_tokens"]) == ("running", 4)


def test_what_the_harness_holds_itself_is_compared_too(api, run):
    same = {"assignment": "Review it", "actions": ["approve", "reject"], "evidence_hash": "1" * 64}
    other = {
        "assignment": "Other",
        "actions": ["approve"],
        "evidence_hash": "2" * 64,
        "criteria": ["Other"],
    }
    for name, value in other.items():
        decision = opened(api, run, kind="supervisor")
        assert api.post(f"{decision}/checkpoints", **same)["status"] == "open"
        assert api.post(f"{decision}/checkpoints", **{name: value})["changes"][0]["fields"] == [
            name
        ]


def test_a_change_to_the_job_stops_the_decision_and_the_run(api, run):
    decision = opened(api, run)
    api.patch("/cards/card", title="Other")

    assert api.post(f"{decision}/result", action="approve")["status"] == "stopped"
    assert api.get(run)["status"] == "blocked"
    api.refusal(409, "POST", f"{run}/decisions", kind="supervisor")


def test_frozen_criteria_stay_frozen_through_a_fallback_of_its_own_identity(api, run):
    first = opened(api, run, frozen=True, criteria=["No new warnings"])
    api.patch("/templates/done", criteria=["Anything"])

    second = api.post(f"{first}/fallback")

    assert second["criteria"] == ["Tests pass", "No new warnings"]
    assert "is replaced" in api.refusal(409, "POST", f"{first}/result", action="approve")
    decision = f"{run}/decisions/{second['id']}"
    assert "must be one of" in api.refusal(422, "POST", f"{decision}/result", action="merge")
    api.put("/workflows/billing")
    api.refusal(403, "POST", f"{decision}/result", action="approve", workflow="billing")
    assert api.post(f"{decision}/result", action="approve", workflow="qa")["status"] == "made"
    assert api.get("/cards/card")["workflow"] == "qa"


def test_the_harness_may_give_its_own_criteria_again_or_all_of_them(api, run):
    decision = opened(api, run, criteria=["Mine"])

    for criteria in (["Mine"], ["Tests pass", "Mine"]):
        assert api.post(f"{decision}/checkpoints", criteria=criteria)["status"] == "open"


def test_an_evaluator_follows_the_cards_template(api, run):
    api.patch("/cards/card", template="done")
    decision = opened(api, run, template=None)
    assert api.get(decision)["criteria"] == ["Tests pass"]

    api.patch("/cards/card", template=None)

    assert api.post(f"{decision}/result", action="approve")["status"] == "stopped"


def test_a_change_to_the_job_shows_on_a_decision_and_refuses_its_input(api, run):
    decision = opened(api, run)
    asked = INPUT | {"decision": decision.rpartition("/")[2]}
    [skill] = api.post(f"{run}/inputs", **asked)["input"]["revisions"]
    assert skill["id"] == "review"

    api.patch("/cards/card", description="Other")

    assert api.get(decision)["changes"][0]["fields"] == ["description"]
    api.refusal(409, "POST", f"{run}/inputs", **asked)


def test_a_refused_route_is_on_record_and_decides_nothing(api, run):
    decision = opened(api, run)

    api.refusal(403, "POST", f"{decision}/result", action="approve", workflow="far")

    assert api.get(f"{run}/timeline")["items"][-1]["data"]["reason"] == "route_not_declared"
    assert api.get(decision)["status"] == "open"
