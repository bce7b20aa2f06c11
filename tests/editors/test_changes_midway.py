from dataclasses import replace
from datetime import timedelta

import pytest

from application.history import replays
from domain.errors import Conflict
from domain.sessions.session import LEASE_SECONDS
from tests.editors.support import DECISION, TASK, runs, steps


@pytest.fixture
def given(api, sessions):
    """A session that has been given a decision."""
    page = f"---\ntype: decision\nstatus: accepted\n---\n{DECISION}"
    api.put("/sources/rotation", title="Rotation", kind="decision", text=page, path="rotation.md")
    session = sessions()
    assert "lasts a minute" in session.prompt(TASK)
    return session


def rewrite(api, new):
    api.patch("/sources/rotation", text=DECISION.replace("lasts a minute", new))


@pytest.mark.both_stores
def test_each_change_denies_one_call_and_starts_a_linked_run(api, store, given):
    for new in ("ends at once", "lasts a minute", "lasts a day"):
        rewrite(api, new)
        assert new in given.shell()
        assert given.shell() is None

    every = runs(store)
    assert [one.follows for one in every] == [None, *(one.id for one in every[:-1])]
    for one in steps(store, every[-1], "session.pack_shown"):
        assert store.call(replays.replay, replays.Replay(one["selection"])).identical


def test_what_was_never_given_and_the_sessions_own_edits_deny_nothing(api, given, shop):
    api.put("/sources/holidays", title="Holidays", text="The office closes in August.")
    shop.edit("auth/tokens.py", "Swap", "Trade")
    given.prompt(TASK)

    assert given.shell() is None


def test_a_later_run_still_watches_what_an_earlier_one_was_given(api, given):
    api.post("/memories", id="cents", text="Amounts are whole cents.")
    api.post("/memories/cents/approve")
    assert "whole cents" in given.shell()

    rewrite(api, "ends at once")
    assert "ends at once" in given.shell()
    api.post("/memories/cents/retire")
    assert "The note cents no longer holds." in given.shell()


def test_a_successor_comes_in_place_of_the_page_that_it_retires(api, given):
    text = "---\ntype: decision\nstatus: accepted\nsupersedes: rotation\n---\n# New\n\nNo grace.\n"
    api.put("/sources/grace", title="Grace", kind="decision", text=text, path="grace.md")

    denial = given.shell()

    assert "grace.md replaces a page that you were given." in denial
    assert ("No grace." in denial, "lasts a minute" in denial) == (True, False)


def test_a_source_that_may_no_longer_be_read_is_withdrawn_and_its_new_text_kept_back(api, given):
    api.put("/repositories/other")
    api.put("/collections/closed", repository="other")
    api.patch("/sources/rotation", collection="closed", text="# Rotation\n\nzanzibar\n")

    denial = given.shell()

    assert ("rotation.md has changed or been withdrawn" in denial, "zanzibar" in denial) == (
        True,
        False,
    )


def test_of_a_long_source_only_the_changed_passages_come(api, given):
    long = DECISION + "".join(f"\n## Part {n}\n\n{'Some words. ' * 40}\n" for n in range(40))
    api.patch("/sources/rotation", text=long)
    assert len(given.shell().encode()) < 9500

    api.patch("/sources/rotation", text=long.replace("Part 33\n\n", "Part 33\n\nA new rule. "))
    denial = given.shell()

    assert (denial.count("@@"), "A new rule." in denial) == (1, True)


def test_a_subagent_and_the_main_agent_are_each_told_once(api, store, given):
    given.shapes.subagent = {"agent_id": "a1", "agent_type": "Explore"}
    given.shell()
    rewrite(api, "ends at once")

    assert "ends at once" in given.shell()
    assert given.shell() is None
    given.shapes.subagent = {}
    assert "ends at once" in given.shell()
    assert given.shell() is None
    told = steps(store, runs(store)[-1], "session.told")
    assert [(one["agent"][:7], one["role"]) for one in told] == [
        ("Explore", "subagent"),
        ("claude-", "worker"),
    ]


@pytest.mark.parametrize("ending", ["session_ended", "lease_expired"])
def test_a_session_that_is_taken_up_again_hears_what_changed_meanwhile(api, store, given, ending):
    if ending == "session_ended":
        given.send(given.shapes.end())
    else:
        later = store.services.now() + timedelta(seconds=LEASE_SECONDS + 1)
        store.use(replace(store.services, now=lambda: later))
    rewrite(api, "ends at once")

    told = given.prompt(TASK)

    assert ("ends at once" in told, "def rotate" in told) == (True, False)
    assert [one.reason for one in runs(store)] == [ending, None]


def test_a_pause_denies_one_call_though_no_run_can_follow(api, store, given):
    api.patch("", paused=True)

    assert "(paused)" in given.shell()
    with pytest.raises(Conflict, match="paused"):
        given.shell()
    api.patch("", paused=False)
    given.shell()

    assert [one.status for one in runs(store)] == ["blocked", "running"]
