"""Conditional requests as RFC 9110 has them, and saving what was read."""

import pytest

from application.entities.kinds import CONFIGURATION, DECLARABLE

pytestmark = pytest.mark.both_stores

WRITES = [  # header, value, and the status with no card and with one at version 1
    ("If-None-Match", "*", 200, 412),
    ("If-None-Match", '"1"', 200, 412),
    ("If-None-Match", 'W/"1"', 200, 412),
    ("If-None-Match", '"2", "other"', 200, 200),
    ("If-Match", "*", 412, 200),
    ("If-Match", '"1"', 412, 200),
    ("If-Match", '"7", "1"', 412, 200),
    ("If-Match", '"a,b",, "1"', 412, 200),
    ("If-Match", 'W/"1"', 412, 412),
    ("If-Match", '"01"', 412, 412),
    ("If-Match", '"other"', 412, 412),
    ("If-Match", '"0"', 200, 412),
    ("If-Match", "1", 422, 422),
]


def test_a_write_takes_effect_only_if_its_condition_holds(api):
    for number, (header, value, *statuses) in enumerate(WRITES):
        api.put(f"/cards/old-{number}", title="Old")
        for card, status in zip((f"new-{number}", f"old-{number}"), statuses, strict=True):
            answer = api.send("PUT", f"/cards/{card}", {"title": "New"}, {header: value})
            title = api.send("GET", f"/cards/{card}").json()["title"]

            assert (answer.status_code, title == "New") == (status, status == 200), (value, card)


def test_every_kind_of_write_heeds_a_condition_or_refuses_it(api):
    api.put("/cards/card", title="One")
    note = api.post("/memories", text="One")["id"]
    start = api.events()[-1]["position"]

    for method, path, status in (
        ("PUT", "", 412),
        ("PATCH", "/cards/card", 412),
        ("DELETE", "/cards/card", 412),
        ("POST", f"/memories/{note}/approve", 412),
        ("PUT", "/conversations/talk", 422),
    ):
        assert api.send(method, path, headers={"If-None-Match": "*"}).status_code == status
    assert api.events(start) == []


def test_a_read_heeds_its_conditions(api):
    api.put("/cards/card", title="One")

    def read(header, value):
        return api.send("GET", "/cards/card", headers={header: value})

    unchanged = read("If-None-Match", 'W/"1"')
    assert (unchanged.status_code, unchanged.headers["etag"], unchanged.text) == (304, '"1"', "")
    assert read("If-None-Match", '"2"').status_code == read("If-Match", '"1"').status_code == 200
    assert read("If-Match", '"2"').status_code == 412


def test_whatever_is_read_or_answered_can_be_put_back_and_changes_nothing(api, clock):
    then = {"occurred_at": clock.ago(days=1)}
    bodies = {f"/{one.plural}/default": {} for one in CONFIGURATION} | {
        "": {},
        "/skills/default": {"text": "Work."},
        "/crews/default": {"leader": "default"},
        "/nodes/default": {"name": "Ledger"},
        "/sources/default": {"title": "Guide", "text": "password: Zx81kQp40vLm"},
        "/templates/default": {},
        "/work-orders/default": {"title": "Order"},
        "/cards/default": {"title": "One", "fields": {"size": 2}},
        "/cards/default/comments/c": {"text": "Hello"},
        "/cards/default/artifacts/a": {"name": "Plan"},
        "/pull-requests/1": {"repository": "default", "files": [], "card": "default", **then},
        "/production-issues/1": {"card": "default", **then},
        "/reverts/1": {"card": "default", **then},
        "/incidents/1": {"title": "Down", "component": "auth", "severity": 1, **then},
    }
    assert {f"/{one.plural}/default" for one in DECLARABLE} <= bodies.keys()

    for path, body in bodies.items():
        answer = api.put(path, **body)
        end = api.events()[-1]["position"]
        for sent in (answer, api.get(path)):
            api.put(path, **sent)
            api.patch(path, **sent)
        assert api.events(end) == [], path


def test_a_body_that_names_another_entity_than_its_path_is_refused(api):
    card = api.put("/cards/one", title="One")

    assert "`id` is not the path's" in api.refusal(422, "PUT", "/cards/two", **card)
