"""Random commands, against a plain fold of the log."""

from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from projections.sql.catalog import Catalog
from tests.calls import admin_token

IDS = st.sampled_from("abc")
KINDS = st.sampled_from(["card", "source"])
TEXTS = st.lists(st.sampled_from(["rotate", "token", "invoice", "vault"]), min_size=1).map(" ".join)


def folded(events, position):
    """The cards and sources with their versions, and the runs with their endings and packs."""
    entities, runs = {}, {}
    for event in (one for one in events if one["position"] <= position):
        kind, _, id = event["subject"].partition("/")
        match event["type"].split(".")[1]:
            case "saved":
                entities[kind, id] = event["streamversion"]
            case "removed":
                del entities[kind, id]
            case "started":
                runs[id] = ["running", 0]
            case "ended":
                runs[id][0] = event["data"]["status"]
            case "recorded" if kind == "selection":
                runs[event["data"]["run"]][1] += 1
    lists = [[(i, v) for (k, i), v in entities.items() if k == kind] for kind in ("card", "source")]
    return lists, list(runs.items())[::-1]


def answered(api, **as_of):
    lists = [api.get(path, **as_of)["items"] for path in ("/cards", "/sources")]
    runs = api.get("/runs", limit=100, **as_of)["items"]
    return (
        [[(one["id"], one["version"]) for one in items] for items in lists],
        [(one["id"], [one["status"], one["selections"]]) for one in runs],
    )


@pytest.mark.both_stores
def test_live_rebuilt_and_past_answers_agree_with_the_log_and_selections_replay(api, store):
    organizations, replayed = count(), []

    class Commands(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.api = api.holding(admin_token(store.services, f"org{next(organizations)}"))
            self.start = self.api.put("")["position"]
            self.api.put("/collections/vault")
            self.api.put("/cards/a", title="rotate token")

        def send(self, method, path, **body):
            answer = self.api.send(method, path, body)
            assert answer.status_code in (200, 404, 409), answer.text
            return answer.json() if answer.is_success else None

        @rule(id=IDS, title=TEXTS)
        def save_card(self, id, title):
            self.send("PUT", f"/cards/{id}", title=title)

        @rule(id=IDS, text=TEXTS, collection=st.sampled_from(["default", "vault"]))
        def save_source(self, id, text, collection):
            self.send("PUT", f"/sources/{id}", title=id, text=text, collection=collection)

        @rule(kind=KINDS, id=IDS)
        def remove(self, kind, id):
            self.send("DELETE", f"/{kind}s/{id}")

        @rule(collections=st.sampled_from([None, ["default"], []]))
        def narrow(self, collections):
            self.send("PUT", "/workers/default", collections=collections)

        @rule(card=IDS, call=st.sampled_from(["selections", "briefs", "briefs", "finish"]))
        def work(self, card, call):
            if run := self.send("POST", f"/cards/{card}/claim"):
                self.send("POST", f"/runs/{run['id']}/{call}")

        def teardown(self):
            events = self.api.events()
            head = events[-1]["position"]
            assert answered(self.api) == folded(events, head)
            for position in range(self.start, head, 3):
                assert answered(self.api, as_of=position) == folded(events, position)
            for event in (one for one in events if one["type"] == "selection.recorded.v1"):
                replayed.append(self.api.get(f"/selections/{event['data']['id']}/replay"))
                assert replayed[-1]["replayed_hash"] == event["data"]["pack_hash"]
            assert self.api.post("/v1/read-models/audit")["identical"]
            for table in ("catalog_entities", "ledger_runs", "history_selections"):
                store.services.read_models[Catalog].database.execute(f"DELETE FROM satchel_{table}")
            self.api.post("/v1/read-models/rebuild")
            assert answered(self.api) == folded(events, head)

    run_state_machine_as_test(Commands, settings=settings(max_examples=8, stateful_step_count=25))

    assert len(replayed) > 3
