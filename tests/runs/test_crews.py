"""Each participant has its own tools, and is told only of what it may read."""

import pytest

pytestmark = pytest.mark.both_stores

INPUT = {"model": "m", "request_hash": "0" * 64, "size_bytes": 1}


@pytest.fixture
def run(api):
    """A crew whose leader was given a source that its member may not read."""
    api.put("/collections/vault")
    api.put("/workers/lead")
    api.put("/workers/aide", collections=["default"])
    api.put("/crews/pair", leader="lead", members=["aide"])
    api.patch("/stations/default", crew="pair")
    api.put("/sources/open", title="Rotation", text="Rotate the refresh token.")
    api.put("/sources/layoffs", title="Plan", text="Refresh token: rotate.", collection="vault")
    api.put("/cards/card", title="Rotate the refresh token", checklist=[{"text": "Test it"}])
    run = api.start(id="run", tools=["plan"])
    items = api.post(f"{run}/selections", agent="lead", role="leader")["items"]
    assert {item["source"] for item in items} == {"open", "layoffs"}
    return run


def attempt(api, run, agent, role):
    return api.holding(api.post(f"{run}/attempts", agent=agent, role=role)["token"])


def test_a_member_is_held_to_the_tools_that_it_first_reported(api, run):
    aide, lead = attempt(api, run, "aide", "member"), attempt(api, run, "lead", "leader")
    for caller, tools in [(aide, ["read"]), (lead, ["write"]), (api, ["plan"]), (aide, ["read"])]:
        assert caller.post(f"{run}/checkpoints", tools=tools)["verdict"] == "current"

    again = attempt(api, run, "aide", "member")

    [change] = again.post(f"{run}/checkpoints", tools=["read", "shell"])["changes"]
    assert change["fields"] == ["tools", "shell"]


def test_a_harness_says_whose_tools_it_reports(api, run):
    aide = {"agent": "aide", "role": "member"}

    assert api.post("/cards/card/claim", tools=["read"], **aide)["id"] == "run"
    assert api.post(f"{run}/checkpoints", tools=["read"], **aide)["verdict"] == "current"
    assert api.post(f"{run}/checkpoints", tools=[], **aide)["verdict"] == "superseded"


def test_a_member_that_starts_the_run_is_held_to_its_own_tools(api, run):
    api.post(f"{run}/cancel")
    aide = {"agent": "aide", "role": "member"}

    new = api.start(tools=["read"], **aide)

    assert api.post(f"{new}/checkpoints", tools=["shell"], **aide)["verdict"] == "superseded"


def test_an_agent_that_stands_in_for_a_lone_worker_has_the_runs_tools(api):
    run = api.start(tools=["read"])

    checked = attempt(api, run, "ide", "worker").post(f"{run}/checkpoints", tools=["shell"])

    assert checked["verdict"] == "superseded"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PATCH", "/sources/layoffs", {"text": "Later."}),
        ("DELETE", "/sources/layoffs", {}),
        ("PATCH", "/collections/vault", {"repository": "other"}),
        (
            "PUT",
            "/sources/layoffs-2",
            {"title": "Plan", "text": "---\nsupersedes: open\n---\nNo.", "collection": "vault"},
        ),
    ],
)
def test_a_change_that_an_attempt_may_not_read_is_only_counted(api, run, method, path, body):
    aide = attempt(api, run, "aide", "member")
    api.post(f"{run}/decisions", kind="evaluator", id="review")
    position = api.call(method, path, **body)["position"]

    refusal = aide.refusal(409, "POST", f"{run}/inputs", decision="review", **INPUT)
    answers = [
        aide.get(run),
        aide.post(f"{run}/ticks", item="Test it"),
        aide.post(f"{run}/checkpoints"),
        aide.get(run),
        aide.get(run, as_of=position),
    ]

    assert [(one["changes"], one["omitted_changes"]) for one in answers] == [([], 1)] * 5
    assert (answers[0]["out_of_date"], answers[1]["verdict"]) == (True, "superseded")
    assert not any(word in refusal + str(answers) for word in ("layoffs", "vault"))
    assert len(api.get(run)["changes"]) == 1


def test_an_attempt_is_told_of_the_changes_that_it_may_read(api, run):
    aide, lead = attempt(api, run, "aide", "member"), attempt(api, run, "lead", "leader")
    api.delete("/sources/layoffs")
    api.delete("/sources/open")
    api.patch("/cards/card", title="Other")

    def told(caller):
        checked = caller.post(f"{run}/checkpoints")
        return [change["stream"] for change in checked["changes"]], checked["omitted_changes"]

    assert told(aide) == (["source/open", "card/card"], 1)
    assert told(lead) == (["source/layoffs", "source/open", "card/card"], 0)
