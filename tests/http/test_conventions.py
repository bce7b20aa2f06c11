import pytest

from domain.limits import Limits
from tests.calls import Api, in_process
from tests.support import Store

pytestmark = pytest.mark.both_stores


def test_put_replaces_and_patch_merges(api):
    api.put("/cards/a", title="One", description="Kept", fields={"size": 1, "team": "pay"})

    patched = api.patch("/cards/a", title="Two", fields={"size": None, "risk": True})
    assert (patched["description"], patched["fields"]) == ("Kept", {"team": "pay", "risk": True})
    assert api.put("/cards/a", title="Three")["description"] == ""


def test_a_save_that_changes_nothing_appends_nothing(api):
    first = api.put("/cards/a", title="One")

    assert api.put("/cards/a", title="One") == api.patch("/cards/a") == first
    assert api.events(after=first["position"]) == []


def test_if_match_holds_a_write_to_the_version_that_was_read(api):
    def put(title, tag):
        return api.send("PUT", "/cards/a", {"title": title}, {"If-Match": tag})

    assert put("One", '"0"').status_code == 200
    tag = api.send("GET", "/cards/a").headers["etag"]
    assert put("Two", tag).status_code == 200
    assert put("Three", tag).status_code == 412
    assert api.get("/cards/a")["title"] == "Two"


def test_a_list_is_paged_by_a_cursor(api):
    for id in "edcba":
        api.put(f"/cards/{id}", title=id)

    first = api.get("/cards", limit=3)
    api.delete("/cards/e")
    rest = api.get("/cards", limit=3, after=first["next"])

    assert [one["id"] for one in first["items"] + rest["items"]] == list("edcba")
    assert rest["next"] is None


def test_a_read_answers_as_of_a_position_or_a_time(api, clock):
    position = api.put("/cards/a", title="Then")["position"]
    clock.advance(hours=2)
    api.put("/cards/a", title="Since")
    api.delete("/cards/a")

    for as_of in (position, clock.ago(hours=1)):
        assert api.get("/cards/a", as_of=as_of)["title"] == "Then"
        assert [one["title"] for one in api.get("/cards", as_of=as_of)["items"]] == ["Then"]
    api.refusal(404, "GET", "/cards/a", as_of=position - 1)
    api.refusal(404, "GET", "/cards/a")
    assert "not come that far" in api.refusal(422, "GET", "/cards/a", as_of=10**6)


def test_a_reference_to_nothing_is_refused(api):
    assert "the worker 'ghost'" in api.refusal(422, "PUT", "/stations/s", worker="ghost")
    assert "card 'ghost'" in api.refusal(404, "POST", "/cards/ghost/comments", text="Hello")


def test_a_batch_takes_effect_whole_or_not_at_all(api):
    start = api.events()[-1]["position"]
    commands = [
        {"method": "PUT", "path": "/cards/a", "body": {"title": "One"}},
        {"method": "POST", "path": "/cards/a/comments", "body": {"text": "Hello"}},
    ]
    failing = {"method": "PATCH", "path": "/cards/ghost", "body": {}}

    assert "Command 3" in api.refusal(404, "POST", "/batch", commands=[*commands, failing])
    assert api.events(start) == []
    assert api.post("/batch", commands=commands)["appended"] == 2


def test_a_batch_gives_no_role_more_than_it_has(api):
    commands = [{"method": "PATCH", "path": "/stations/default", "body": {"paused": True}}]

    api.acting_as("editor").refusal(403, "POST", "/batch", commands=commands)


RETRIED = [
    ("/cards/card/comments", {"text": "Once"}),
    ("/memories", {"text": "Once"}),
    ("/runs", {"card": "idle"}),
    ("/runs/run/briefs", {}),
    ("/runs/run/usage", {"input_tokens": 5}),
    ("/runs/run/inputs", {"model": "m", "request": {"messages": []}}),
    ("/runs/run/checkpoints", {}),
    ("/batch", {"commands": [{"method": "POST", "path": "/memories", "body": {"text": "x"}}]}),
    ("/runs/run/finish", {}),
]


def test_a_retry_with_the_same_key_gets_the_same_answer_and_appends_nothing(api, clock):
    api.start(id="run")
    api.put("/cards/idle", title="Idle")

    def send_all():
        return [api.send("POST", *call, {"Idempotency-Key": call[0]}) for call in RETRIED]

    first = send_all()
    clock.advance(days=2)
    end = api.patch("/cards/card", title="Changed since")["position"]

    assert [one.status_code for one in first] == [200] * len(RETRIED)
    assert [one.json() for one in send_all()] == [one.json() for one in first]
    assert api.events(end) == []


def test_a_key_is_bound_to_its_request_and_to_its_caller(api):
    def comment(caller, text):
        return caller.send("POST", "/cards/a/comments", {"text": text}, {"Idempotency-Key": "k"})

    assert comment(api, "Too early").status_code == 404
    api.put("/cards/a", title="One")
    assert comment(api, "First").status_code == 200
    assert "a different request" in comment(api, "Second").json()["detail"]
    assert comment(api.acting_as("editor"), "Third").status_code == 200
    assert [one["text"] for one in api.get("/cards/a/comments")["items"]] == ["First", "Third"]


BAD_BODIES = {
    rb'{"title": "a\u0000b"}': (422, "NUL"),
    rb'{"title": "a", "fields": {"\u0000": 1}}': (422, "NUL"),
    b'{"title": "a\0b"}': (400, "not valid JSON"),
    rb'{"title": "\ud800"}': (400, "surrogate"),
    rb'{"title": "\udc00 x"}': (400, "surrogate"),
    b'{"title": "caf\xe9"}': (400, "UTF-8"),
    b'{"title": "a", "fields": {"n": 1e999}}': (400, "out of range"),
    b'{"title": "a", "fields": {"n": %s}}' % (b"9" * 30): (422, "fields"),
    b'{"title": "a", "fields": {"n": %s}}' % (b"9" * 5000): (400, "out of range"),
    b'{"title": %s}' % (b"[" * 70 + b"]" * 70): (413, "SATCHEL_MAX_NESTING"),
    b"[" * 100_000: (413, "SATCHEL_MAX_NESTING"),
    b" " * (16 * 2**20 + 1): (413, "SATCHEL_MAX_REQUEST_BYTES"),
    b'{"title": "a", "description": "%s"}' % (b"x" * 2**20): (413, "SATCHEL_MAX_TASK_BYTES"),
    b'{"titel": "a"}': (422, "titel"),
    b'{"title": "a", "checklist": [{"txt": "b"}]}': (422, "txt"),
    b"[]": (422, "object"),
    b"{}": (422, "title"),
}
BAD_ADDRESSES = {
    "/cards/a%00": "id",
    "/cards/a%0A": "id",
    "/cards/" + "a" * 129: "128",
    "/cards?limit=1001": "SATCHEL_MAX_PAGE_ROWS",
    "/cards?limit=" + "9" * 30: "limit",
    "/cards?as_of=" + "9" * 30: "as_of",
    "/cards?as_of=yesterday": "as_of",
    "/cards?limt=3": "limt",
    "/repositories/a/map?ref=%00": "NUL",
}


def test_bad_input_is_refused_by_its_cause_and_appends_nothing(api):
    start = api.events()[-1]["position"]

    for body, (status, cause) in BAD_BODIES.items():
        response = api.send("PUT", "/cards/a", content=body)
        assert (response.status_code, body[:50]) == (status, body[:50])
        assert cause in response.json()["detail"]
    for address, cause in BAD_ADDRESSES.items():
        response = api.send("GET", address)
        assert (response.status_code in (413, 422), address) == (True, address)
        assert cause in response.json()["detail"]

    assert api.events(start) == []


def test_a_time_at_the_edge_of_the_calendar_cannot_stop_the_read_models(api):
    for time in ("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00"):
        body = {"repository": "shop", "files": [], "occurred_at": time}
        assert api.send("PUT", "/pull-requests/1", body).status_code in (200, 422)
        assert api.send("GET", "/pull-requests", params={"as_of": time}).status_code < 500
        assert api.send("GET", "/pull-requests").status_code == 200
    for day in ("0001-01-01", "9999-12-31"):
        assert api.post(f"{api.start(day)}/selections", today=day)["date"] == day


def test_a_credential_in_saved_text_never_reaches_the_store(api, store):
    key = "ghp_" + "a1B2c3" * 6
    api.put("/cards/card", title=f"Use {key}", fields={"note": key})
    api.put("/sources/s", title="Keys", text=f"The key is {key}.")
    api.post("/cards/card/comments", text=key)
    api.post("/memories", text=key)
    api.post(f"{api.start()}/briefs", paths=[key])

    assert key.encode() not in store.everything_stored()
    assert api.token.encode() not in store.everything_stored()


def test_a_token_over_its_rate_is_told_to_wait(tmp_path, database_url, clock):
    store = Store(tmp_path, database_url=database_url, limits=Limits(requests_per_second=1))
    with in_process(store, clock) as api:
        answers = (api.send("GET", "") for _ in range(1000))
        refused = next(one for one in answers if one.status_code != 200)

    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert "SATCHEL_MAX_REQUESTS_PER_SECOND" in refused.text


def test_a_token_stops_working_when_it_expires_or_is_revoked(api, clock):
    brief = api.acting_as("auditor", expires_at=clock.ago(hours=-1))
    issued = api.post("/v1/tokens", role="auditor", subject="audit")
    assert brief.get("") == api.holding(issued["token"]).get("")

    clock.advance(hours=1)
    api.delete(f"/v1/tokens/{issued['id']}")

    for token in (brief.token, issued["token"], "nonsense", None):
        Api(api.http, token).refusal(401, "GET", "")
    assert [bool(one["revoked_at"]) for one in api.get("/v1/tokens")["items"]] == [0, 0, 1]


def test_a_limited_administrator_cannot_widen_its_reach(api):
    limited = api.acting_as("admin", workspaces=["default"])

    limited.refusal(403, "POST", "/v1/tokens", role="auditor")
    limited.within("new").refusal(404, "PUT", "")
    assert len(limited.get("/v1/tokens")["items"]) == 1
