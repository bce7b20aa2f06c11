import os
import time

import pytest

from application.history import replays
from domain.sessions.prompts import kind_of
from tests.editors.payloads import SHAPES, ClaudeCode, Cursor
from tests.editors.support import DECISION, TASK, runs, steps

OTHER_TASK = "invoice_total ignores the discount"


def count(store, type):
    return sum(one.event.type() == f"{type}.v1" for one in store.events())


@pytest.mark.both_stores
def test_what_was_given_comes_again_only_once_it_has_changed(store, sessions, shop):
    session = sessions()
    assert "def rotate" in session.prompt(TASK)
    assert session.prompt(TASK) == ""

    shop.edit("auth/tokens.py", "from auth", "import os\nimport re\nfrom auth")
    shop.edit("auth/vault.py", "True", "1")
    again = session.prompt(TASK)

    assert ("entry.gone = 1" in again, "def rotate" in again) == (True, False)
    assert "Given earlier, and unchanged:" in again
    [run] = runs(store)
    assert len(steps(store, run, "session.turn_taken")) == 3
    for one in steps(store, run, "session.pack_shown"):
        assert store.call(replays.replay, replays.Replay(one["selection"])).identical


def test_of_a_long_function_only_the_new_stretch_is_given(sessions, shop):
    def stanza(word):
        return "".join(f"    {word}_{n} = compute_{word}(order, {n})\n" for n in range(7)) + "\n"

    words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india"]
    body = "".join(stanza(f"{word}{n}") for n in range(4) for word in words)
    shop.write({"billing/settle.py": f"def settle(order):\n{body}"})
    session, seen = sessions(), []

    for line in (20, 24, 150, 30):
        text = session.prompt(f'settle crashes\nFile "billing/settle.py", line {line}, in settle')
        seen += [one for one in text.splitlines() if "= compute_" in one]

    assert "    charlie0_2 = compute_charlie0(order, 2)" in seen
    assert len(seen) - len(set(seen)) <= 5


@pytest.mark.parametrize("shapes", SHAPES)
def test_a_compacted_history_is_given_its_pack_again(sessions, shapes):
    session = sessions(shapes=shapes)
    first = session.prompt(TASK)
    event, record = session.shapes.compaction()

    session.send(event)
    session.log(record)

    assert session.prompt(TASK) == first
    assert session.prompt(TASK) == ""


def test_with_only_the_prompt_hook_the_transcript_tells_of_a_compaction(api, sessions):
    api.put("/sources/rotation", title="Refresh token rotation", kind="decision", text=DECISION)
    session = sessions()
    first = session.prompt(TASK)

    session.log({"type": "system", "subtype": "compact_boundary"})
    assert session.prompt(TASK) == first
    api.patch("/sources/rotation", text=DECISION.replace("lasts a minute", "ends at once"))
    told = session.prompt(OTHER_TASK)

    assert told.startswith("Satchel: something that you were given earlier has changed.")
    assert (told.count("ends at once"), told.count("def invoice_total")) == (1, 1)
    assert session.shell() is None


def test_a_follow_up_is_about_the_task_before_it_and_a_new_task_is_not(sessions, shop):
    test = "def test_{0}():\n    assert invoice_total([], {1}) == -{1}\n\n\n"
    tests = "".join(test.format(name, n) for n, name in enumerate("abcdefghijkl"))
    shop.write({"tests/test_invoices.py": f"from billing.invoices import invoice_total\n{tests}"})
    session = sessions()

    session.prompt(OTHER_TASK)
    session.prompt("thanks")
    session.send(session.shapes.compaction()[0])
    followed = session.prompt("now add tests for that")

    assert (followed.count("def test_") >= 3, "def rotate" in followed) == (True, False)
    assert "invoice" not in session.prompt(TASK)


@pytest.mark.parametrize(
    ("kind", "prompts"),
    [
        ("small_talk", ["thanks, that looks good", "yes", "commit this and push it", "👍", "2"]),
        ("small_talk", ["run the tests again", "OK, go ahead!", "try again"]),
        ("follow_up", ["now add tests for that", "do the same for boards", "why does it fail?"]),
        ("follow_up", ["update the docs", "what about the API?", "handle the empty case too"]),
        ("task", ["add tests for invoice_total", "Refresh tokens are not rotated on logout"]),
        ("task", ["make sure that login works", "why is it that `rotate` calls this?", "修复登录"]),
    ],
)
def test_a_prompt_is_told_by_its_words(kind, prompts):
    assert [kind_of(one) for one in prompts] == [kind] * len(prompts)


def test_commands_and_machine_written_turns_get_nothing_and_are_not_recorded(store, sessions):
    session = sessions()

    for prompt in (
        "",
        "/compact",
        f"/fix {TASK}",
        f"<task-notification>{TASK}</task-notification>",
    ):
        assert session.prompt(prompt) == ""

    assert runs(store) == []
    assert "def rotate" in session.prompt(f"/auth/tokens.py: {TASK}")


def test_a_weak_match_gets_memory_but_no_code_and_small_talk_gets_neither(api, store, sessions):
    api.post("/memories", id="cents", text="Amounts are whole cents.")
    api.post("/memories/cents/approve")
    session = sessions()

    assert session.prompt("hello") == ""
    weak = session.prompt("what is the capital of Australia")

    assert (weak.count("@@"), "whole cents" in weak) == (1, True)
    assert "whole cents" not in session.prompt(TASK)
    assert [one["run"] for one in api.get("/readers", memory="cents")["items"]] == [
        runs(store)[0].id
    ]


def test_the_text_stays_under_the_size_at_which_editors_cut_it(sessions, shop):
    body = "def rotate_token_{0}(token):\n    return token.rotate({0})\n"
    shop.write({f"auth/m{n}.py": "".join(map(body.format, range(n, 500, 5))) for n in range(5)})

    assert 1000 < len(sessions().prompt("rotate the token").encode()) < 9500


def test_two_hooks_for_one_event_answer_once_and_one_hook_run_twice_answers_alike(store, sessions):
    session, call = sessions(), f"{os.getpid()} {time.monotonic() + 100}"
    event, (before, after) = session.shapes.prompt(TASK), session.shapes.read("README.md", 1, 2)

    answers = [session.send(event, call), session.send(event, call), session.send(event)]
    for one in (before, before, after, after):
        session.send(one)

    assert [bool(one) for one in answers] == [True, True, False]
    assert answers[0] == answers[1]
    recorded = ("session.turn_taken", "selection.recorded", "session.tool_used")
    assert [count(store, one) for one in recorded] == [1, 1, 1]


def test_claude_codes_hook_gives_and_records_nothing_when_cursor_runs_it(store, sessions, shop):
    event = Cursor("s", shop.path, None).prompt(TASK) | {"cwd": str(shop.path)}

    for name in ("beforeSubmitPrompt", "UserPromptSubmit"):
        assert sessions(shapes=ClaudeCode).send(event | {"hook_event_name": name}) == ""
    assert store.events() == []


def test_an_erased_prompt_leaves_the_store_and_the_session_goes_on(api, store, sessions):
    session = sessions()
    session.prompt(f"{TASK} of zanzibar")

    api.post("/erasures", containing="zanzibar")
    session.shell()
    session.prompt("now add tests for that")

    assert "def invoice_total" in session.prompt(OTHER_TASK)
    assert b"zanzibar" not in store.everything_stored()
    assert api.post("/v1/verify")["intact"]


def test_a_late_turn_reads_no_more_of_the_store_than_an_early_one(store, sessions, shop):
    session, log = sessions(), store.services.log

    def turn(number):
        shop.write({"auth/count.py": f"def rotate_count():\n    return {number}\n"})
        before = log.head()
        assert f"return {number}" in session.prompt("rotate_count is wrong")
        return sum(len(one.state) for one in log.rows("default", before, log.head(), 100))

    sizes = list(map(turn, range(100, 180)))

    assert sizes[-1] <= sizes[4] * 1.02
