"""Briefs, revisions, configuration, search and what-if, and what none of them may show."""

import json
from base64 import b64decode

import pytest
from hypothesis import given
from hypothesis import strategies as st

SECRET = "zanzibar"


@pytest.mark.both_stores
def test_a_brief_is_shown_as_given_after_all_that_it_held_has_changed(api):
    api.put("/sources/note", title="Note", text="Rotate the refresh token.")
    api.post("/memories", id="utc", text="Use UTC.", scope="workspace", scope_id="default")
    api.post("/memories/utc/approve")
    first = api.post(f"{(run := api.start())}/briefs")
    api.patch("/cards/card", title="Something else")
    api.post("/memories/utc/retire")
    api.delete("/sources/note")

    shown = api.get(f"{run}/brief")

    assert (shown["text"], shown["hash"]) == (first["text"], first["hash"])
    assert "Use UTC." in shown["text"]


def test_a_brief_that_comes_out_differently_is_not_shown(api, monkeypatch):
    api.post(f"{(run := api.start())}/briefs")
    monkeypatch.setattr("domain.runs.brief.write", lambda *_: "Other words")

    assert "does not match its hash" in api.refusal(409, "GET", f"{run}/brief")


def test_an_entitys_history_has_who_changed_which_lines_and_its_removal(api):
    api.put("/cards/pay", title="Pay", description="one\ntwo")
    api.acting_as("editor", subject="reviewer").patch("/cards/pay", description="one\nthree")
    api.delete("/cards/pay")

    removed, changed, added = api.get("/history", entity="card/pay")["items"]

    assert [one["action"] for one in (removed, changed, added)] == ["removed", "changed", "added"]
    assert (changed["actor"], changed["fields"]) == (
        "reviewer",
        [{"field": "description", "lines": [" one", "-two", "+three"], "omitted_lines": 0}],
    )


def test_a_past_configuration_is_shown_compared_tried_and_applied_again(satchel, tmp_path):
    file = tmp_path / "satchel.yaml"
    file.write_text(
        "factories: {default: {budget_bytes: 5000, name: 'no'}}\ncards: {pay: {title: Pay}}"
    )
    assert satchel("apply", "-f", file).returncode == 0
    then = satchel.json("config", "show")["position"]
    file.write_text("factories: {default: {budget_bytes: 7000, paused: true}}")
    assert "factory/default" in satchel("apply", "-f", file, "--dry-run").stdout
    assert satchel.json("config", "show")["position"] == then
    satchel("apply", "-f", file)

    assert "+7000" in satchel("config", "diff", then).stdout.replace("+ ", "+")

    file.write_text(satchel("config", "show", "--as-of", then).stdout)
    satchel("apply", "-f", file)
    assert satchel.json("config", "diff", then)["changes"] == []


@pytest.mark.both_stores
def test_find_takes_phrases_and_fields_and_sees_the_past(api):
    api.put("/cards/one", title="Rotate the refresh token", labels=["auth"])
    then = api.put("/cards/two", title="Token refresh is slow")["position"]
    comment = api.post("/cards/two/comments", text="It rotates twice.")["id"]
    api.patch("/cards/two", title="Lunch")

    def found(words, **more):
        return sorted(one["id"] for one in api.get("/find", words=words, **more)["items"])

    assert found("token") == found('"refresh token"', as_of=then) == found("label:auth") == ["one"]
    assert found("token", as_of=then) == ["one", "two"]
    assert found("kind:comment twice") == [f"two/{comment}"]
    [one] = api.get("/find", words="refresh")["items"]
    assert one["title"]["highlights"] == [[11, 18]]


def test_whatif_says_what_a_budget_would_have_given_and_records_nothing(api, store, shop):
    store.index(shop)
    api.put("/workflows/default", repositories=["shop"])
    small = api.post(f"{api.start()}/selections", budget_bytes=400)
    head = api.get("/v1/position")["head"]

    [tried] = api.post("/whatif", budget_bytes=20_000)["packs"]

    assert api.get("/v1/position")["head"] == head
    large = api.post(f"{api.start('other')}/selections", budget_bytes=20_000)
    assert tried["size_bytes"] == [small["size_bytes"], large["size_bytes"]]
    assert (
        len(tried["added"]) - len(tried["dropped"]) == len(large["items"]) - len(small["items"]) > 0
    )


def everything_told(api, run):
    paths = ["/runs", "/report", "/report/csv", "/find", "/configuration", "/savings"]
    paths += [f"/find?words={SECRET}", f"/runs?words={SECRET}", "/why?commit=abcdef1"]
    paths += [f"/history?entity={one}" for one in ("card/card", "source/note", "conversation/talk")]
    paths += [f"{run}/{one}" for one in ("brief", "changes", "timeline")]
    texts = [api.send("GET", path).text for path in paths]
    texts.append(api.send("POST", "/whatif", {"budget_bytes": 20_000}).text)
    texts.append(b64decode(api.send("GET", f"{run}/evidence").json().get("payload", "")).decode())
    return [
        path
        for path, text in zip([*paths, "whatif", "evidence"], texts, strict=True)
        if SECRET in text
    ]


def work_in_secret(api):
    api.patch("/stations/default", grants={"commits": True})
    api.put("/sources/note", title=f"Refresh in {SECRET}", text=f"Rotate the token in {SECRET}.")
    api.post(f"{(run := api.start(title=f'Rotate the token in {SECRET}'))}/briefs")
    api.post(f"{run}/publish", action="commit", commit="abcdef1" + "0" * 33)
    return run


@pytest.mark.both_stores
def test_no_answer_has_another_workspaces_text_or_a_conversations(api):
    (other := api.within("other")).put("", name=SECRET)
    run = work_in_secret(other)
    since = api.put("/conversations/talk")["position"]
    request = {"messages": [{"role": "user", "content": SECRET}]}
    api.post("/conversations/talk/inputs", model=SECRET, reply="a", since=since, request=request)

    assert {"/find", "/runs", f"{run}/brief", "evidence"} <= set(everything_told(other, run))
    assert everything_told(api, run) == []
    assert (
        everything_told(api.acting_as("auditor", workspaces=["default"]).within("other"), run) == []
    )
    assert flat_total(api) == (0, 0)


def flat_total(api):
    total = api.get("/report")["total"]
    return total["runs"], total["packs"]


@pytest.mark.both_stores
def test_erased_text_is_in_no_answer_and_in_no_index(api, store):
    run = work_in_secret(api)
    api.post(f"{run}/finish")
    for number in range(3):
        api.put(f"/cards/more-{number}", title="Lunch")
    assert everything_told(api, run)

    api.post("/erasures", entity="card/card")
    api.post("/erasures", entity="source/note")

    assert everything_told(api, run) == []
    cached = (one for one in (store.home / "cache").rglob("*") if one.is_file())
    assert [one for one in cached if SECRET.encode() in one.read_bytes()] == []
    statement = json.loads(b64decode(api.get(f"{run}/evidence")["payload"]))
    assert {one["withheld"] for one in statement["predicate"]["given"]} == {"erased"}


@given(
    st.lists(
        st.sampled_from(
            [*'"():*~ -', "AND", "OR", "NOT", "ANDNOT", "id:", "kind:", "the", "token", "令牌"]
        )
    )
)
def test_any_query_is_answered_or_refused(api, parts):
    api.put("/cards/one", title="Rotate the token")

    assert api.send("GET", "/find", params={"words": "".join(parts)}).status_code in (200, 422)
    assert api.send("GET", "/runs", params={"words": " ".join(parts)}).status_code == 200


def test_an_audit_finds_a_search_index_that_is_not_what_the_log_gives(api, store):
    api.put("/cards/one", title="Rotate the token")
    (other := api.within("other")).put("")
    other.put("/cards/one", title="Lunch")
    for one in (api, other):
        one.get("/find", words="token")
    first, second = (store.home / "cache" / "arrays").glob("*records*")
    second.write_bytes(first.read_bytes())
    store.services.workspace_models.forget_files()

    assert not api.post("/v1/read-models/rebuild")["identical"]
    assert api.post("/v1/read-models/audit")["identical"]
    assert [one.get("/find", words="token")["count"] for one in (api, other)] == [1, 0]


def test_the_changes_that_a_verdict_only_counts_can_be_listed(api):
    run = api.start()
    for number in range(503):
        api.patch("/cards/card", description=f"Edit {number}")
    assert api.post(f"{run}/checkpoints")["omitted_changes"] == 3
    last = api.get("/cards/card")["position"]
    api.patch("/cards/card", description="After the end")

    rest = api.get(f"{run}/changes", offset=500)

    assert (rest["count"], len(rest["items"]), rest["items"][-1]["position"]) == (503, 3, last)


def test_the_live_feed_takes_the_same_filters(served):
    _, api = served
    api.post(f"{api.start()}/finish")
    headers = {"Authorization": f"Bearer {api.token}"}

    with api.http.stream("GET", "/v1/events/live?type=run.ended", headers=headers) as response:
        first = next(line for line in response.iter_lines() if line.startswith("data:"))

    assert json.loads(first.removeprefix("data:"))["type"] == "run.ended.v1"


@pytest.mark.both_stores
def test_whatif_counts_a_file_as_held_only_by_a_pack_from_before_its_edit(api, store, shop):
    store.index(shop)
    api.put("/workflows/default", repositories=["shop"])
    for card, budgets in (("early", (400, 12_000)), ("late", (None, 12_000))):
        run = api.start(card)
        if budgets[0]:
            api.post(f"{run}/selections", budget_bytes=budgets[0])
        change = {
            "repository": "shop",
            "run": run.removeprefix("/runs/"),
            "files": ["auth/tokens.py"],
        }
        api.put(f"/pull-requests/{card}", occurred_at="2026-03-10T12:00:00Z", **change)
        api.post(f"{run}/selections", budget_bytes=budgets[1])

    coverage = api.post("/whatif", budget_bytes=0)["coverage"]

    assert coverage == [{"held": 1, "of": 2}, {"held": 0, "of": 2}]
    assert api.get("/report")["total"]["coverage"]["files_edited"] == coverage[0]
