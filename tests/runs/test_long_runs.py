"""However much there is, a run's events fit and a checkpoint reads only what is new."""

from collections import Counter
from dataclasses import replace

import pytest

from tests.calls import in_process

INPUT = {"model": "m", "request_hash": "0" * 64, "size_bytes": 1}


def batch(api, commands):
    sent = [{"method": method, "path": path, "body": body} for method, path, body in commands]
    return api.post("/batch", commands=sent)


def approve(api, texts, **scope):
    commands = []
    for id, text in texts.items():
        commands += [("POST", "/memories", {"id": id, "text": text, **scope})]
        commands += [("POST", f"/memories/{id}/approve", {})]
    batch(api, commands)


def notes_in(brief):
    sections = brief["text"].split('<satchel-section title="Memory of the ')[1:]
    return [section.split("\n")[1] for section in sections]


def test_of_too_many_notes_the_narrowest_and_best_come_first_and_the_rest_are_counted(api):
    approve(api, {"match": "A refresh token is rotated on use.", "partial": "Log no token."})
    approve(api, {"station": "Write tersely."}, scope="station")
    approve(api, {"factory": "Mind the style."}, scope="factory")
    approve(api, {f"{n:0100}": f"Soup number {n}." for n in range(2000)})
    run = api.start()

    brief = api.post(f"{run}/briefs")
    prepared = api.post(f"{run}/inputs", **INPUT)["input"]

    assert notes_in(brief)[:5] == [
        "Write tersely.",
        "Mind the style.",
        "A refresh token is rotated on use.",
        "Log no token.",
        "Soup number 1999.",
    ]
    assert "1904 more approved notes are left out." in brief["text"]
    assert (len(notes_in(brief)), brief["omitted_notes"]) == (100, 1904)
    assert (len(prepared["revisions"]), prepared["omitted_notes"]) == (100, 1904)


def test_a_note_for_which_there_is_no_room_is_passed_over_whole(api):
    approve(api, {"short": "Soup.", **{id: f"{id} token ".ljust(19_000, "x") for id in "abc"}})

    brief = api.post(f"{api.start()}/briefs")

    assert [(note[0], len(note)) for note in notes_in(brief)] == [
        ("c", 19_000),
        ("b", 19_000),
        ("S", 5),
    ]


def test_the_fullest_brief_fits_in_its_event(api):
    ids = [f"{n:0128}" for n in range(501)]
    card = "c" * 128
    api.put(f"/cards/{card}", title="Rotate the refresh token")
    batch(api, [("PUT", f"/cards/{id}", {"title": "Other"}) for id in ids])
    batch(api, [("PUT", f"/cards/{card}/artifacts/{id}", {"name": "Plan"}) for id in ids])
    batch(api, [("PUT", f"/cards/{card}/comments/{id}", {"text": "Soon"}) for id in ids[:101]])
    approve(api, dict.fromkeys(ids[:101], "Be brief."))
    api.patch(f"/cards/{card}", links=[{"card": id} for id in ids])

    brief = api.post(f"{api.start(card)}/briefs")

    held = Counter(one["kind"] for one in brief["held"])
    assert [held[kind] for kind in ("artifact", "comment", "memory", "card")] == [
        500,
        100,
        100,
        101,
    ]
    assert f"- {ids[-1]} (related)" in brief["text"]


def test_a_verdict_on_changes_with_long_names_fits_in_its_event(api):
    api.put(f"/stations/{'s' * 128}")
    run = api.start(station="s" * 128)
    editor = api.acting_as("editor", subject="e" * 128)
    notes = {f"{n:0128}": "Be brief." for n in range(500)}
    approve(editor, notes, scope="station", scope_id="s" * 128)

    checked = api.post(f"{run}/checkpoints")

    assert len(checked["changes"]) + checked["omitted_changes"] == 500


def test_an_input_counts_the_searched_sources_that_it_does_not_name(api):
    api.patch("/stations/default", grants={"knowledge_search": True})
    sources = {
        f"{n:0128}": {"title": "Note", "text": f"group{n // 100:02} item{n}"} for n in range(1700)
    }
    api.post("/collections/default/files", save=sources)
    run = api.start(id="run")
    for group in range(17):
        api.post("/search", query=f"group{group:02}", run="run", limit=100)

    prepared = api.post(f"{run}/inputs", **INPUT)["input"]

    assert {one["id"] for one in prepared["revisions"]} == set(list(sources)[-500:])
    assert prepared["omitted_revisions"] == 1200
    assert api.post(f"{run}/checkpoints")["verdict"] == "current"
    api.delete(f"/sources/{0:0128}")
    assert api.post(f"{run}/checkpoints")["verdict"] == "superseded"


class CountingLog:
    """The real log, and how many events were read from it in search of changes."""

    def __init__(self, log):
        self._log, self.events = log, 0

    def __getattr__(self, name):
        return getattr(self._log, name)

    def between(self, *arguments):
        events = self._log.between(*arguments)
        self.events += len(events)
        return events


@pytest.mark.both_stores
def test_a_checkpoint_does_not_read_again_what_the_last_one_passed(store, clock):
    store.use(replace(store.services, log=(log := CountingLog(store.services.log))))
    with in_process(store, clock) as api:
        run = api.start()
        api.post(f"{run}/decisions", kind="evaluator", id="review")
        batch(api, [("PATCH", "/cards/card", {"labels": [f"{n}"]}) for n in range(200)])
        api.post(f"{run}/decisions/review/checkpoints")

        log.events = 0
        api.post(f"{run}/checkpoints")
        api.post(f"{run}/decisions/review/checkpoints")
        api.get(run)

        assert log.events == 0
        api.patch("/cards/card", title="Other")
        assert api.post(f"{run}/checkpoints")["verdict"] == "superseded"
