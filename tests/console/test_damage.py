"""An auditor's way through a store in which an event no longer decodes."""

import re

import pytest

from api.console.site import SECTIONS
from tests.console.support import W, sign_in

pytestmark = pytest.mark.both_stores


@pytest.fixture
def auditor(api):
    auditor = api.acting_as("auditor")
    api.post(f"{api.start()}/selections")
    api.get("/runs")  # the read models have applied all but what follows
    api.put("/sources/note", title="Note", text="Use UTC.")
    api.put("/work-orders/last", title="Last")
    return auditor


def damage(api, store, type):
    """Garble the last event of a type, and give its position."""
    *_, event = (one for one in api.events() if one["type"] == type)
    store.sql(f"UPDATE satchel_log SET state = '{{' WHERE hash = '{event['hash']}'")
    return event["position"]


@pytest.mark.parametrize(
    "type", ["workspace.saved.v1", "run.started.v1", "source.saved.v1", "work_order.saved.v1"]
)
def test_an_auditor_signs_in_and_verifies_wherever_the_damage_is(api, auditor, client, store, type):
    position = damage(api, store, type)

    csrf = sign_in(client, auditor.token)
    log = client.get(f"{W}/log")
    verified = client.post(f"{W}/log/verify", data={"csrf": csrf})

    head = auditor.get("/v1/read-models/lag")["head"]
    assert (log.status_code, verified.status_code) == (200, 200)
    assert re.findall(r"<td>(\d+)</td><td[^>]*><span[^>]*>cannot be read", log.text) == [
        str(position)
    ]
    assert re.findall(r"<tr><td>(\d+)</td>", log.text) == [str(n) for n in range(head, 0, -1)]
    assert f"At position {position}, the event cannot be read" in verified.text
    audit = client.post(f"{W}/log/audit", data={"csrf": csrf})
    pages = [client.get(f"{W}/{section.path}") for section in SECTIONS]
    for page in [audit, *(page for page in pages if page.is_server_error)]:
        assert re.search(rf"position {position}\b", page.text), page.url


def test_the_start_leads_to_the_log_when_no_workspace_can_be_listed(api, auditor, client, store):
    sign_in(client, auditor.token)
    position = damage(api, store, "workspace.saved.v1")

    page = client.get("/console")

    assert (page.status_code, page.url.path) == (200, f"{W}/log")
    assert f"the event at position {position}:" in page.text


def test_a_token_whose_own_event_is_damaged_is_told_where(api, auditor, client, store):
    position = damage(api, store, "token.issued.v1")

    page = client.post("/", data={"token": auditor.token})

    assert f"the event at position {position}:" in page.text


def test_the_feed_gives_every_event_before_the_damage_and_skips_none(api, auditor, store):
    position = damage(api, store, "source.saved.v1")

    page = auditor.get("/v1/events")

    assert [one["position"] for one in page["events"]] == list(range(1, position))
    assert f"position {position}:" in auditor.refusal(503, "GET", "/v1/events", after=page["next"])
