"""Whatever a page cuts can be opened, and every step of a run is a sentence."""

import re
from html import unescape

from api.console.pages import documents
from application.history import conversations
from application.maps import opening
from domain.events import EVENT_TYPES
from tests.console.support import W, sign_in
from tests.support import ROOT


def following(client, path, label):
    [address] = re.findall(rf'href="([^"]+)">{label}</a>', client.get(W + path).text)
    return client.get(unescape(address)).text


def test_the_timeline_has_words_for_every_event_of_a_run():
    template = (ROOT / "api/console/templates/parts/timeline.html").read_text()
    types = {one.__struct_config__.tag.removesuffix(".v1") for one in EVENT_TYPES}
    of_runs = {
        one for one in types if one.startswith(("run.", "selection.", "session.", "decision."))
    }

    assert set(re.findall(r'type == "([\w.]+)"', template)) == of_runs


def test_the_rest_of_a_long_source_is_a_click_away(api, client, monkeypatch):
    monkeypatch.setattr(documents, "SHOWN_CHARACTERS", 10)
    api.put("/sources/long", title="Long", text="The start. The end.")
    sign_in(client, api.token)

    assert "The end." not in client.get(f"{W}/sources/long").text
    assert "The end." in following(client, "/sources/long", "Read on")


def test_so_are_older_conversations_and_their_older_inputs(api, client, monkeypatch):
    for limit in ("LISTED_CONVERSATIONS", "LISTED_INPUTS"):
        monkeypatch.setattr(conversations, limit, 1)
    since = api.put("/conversations/elder")["position"]
    api.put("/conversations/younger")
    request = {"messages": [{"role": "user", "content": "Plan it"}]}
    for reply in ("opening", "closing"):
        api.post(
            "/conversations/elder/inputs", model="m", reply=reply, since=since, request=request
        )
    sign_in(client, api.token)

    assert "elder" in following(client, "/conversations", "Older")
    assert ">opening<" in following(client, "/conversations/elder", "See them")


def test_so_is_the_rest_of_a_list_in_generated_docs(api, client, store, repo):
    names = [f"step_{number:03}" for number in range(opening.LISTED + 30)]
    store.index(
        repo.write({"app/steps.py": "".join(f"def {it}(): ...\n" for it in names)}).commit("A")
    )
    sign_in(client, api.token)

    assert names[-1] in following(client, "/docs?node=app", "and 30 more")
