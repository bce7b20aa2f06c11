"""A whole session through the command itself, in each editor's shapes."""

import json
import re

import pytest

from application.history import replays
from tests.editors.payloads import SHAPES, Cursor
from tests.editors.support import DECISION, TASK, Session, commit_now, runs, steps, work_of


@pytest.mark.parametrize("shapes", SHAPES)
def test_a_session_is_on_record_from_its_first_prompt_to_its_commit(
    api, store, satchel, shop, tmp_path, shapes
):
    def send(event):
        result = satchel("hook", shapes.name, stdin=json.dumps(event))
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    api.put("/sources/rotation", title="Refresh token rotation", kind="decision", text=DECISION)
    session = Session(editor := shapes("s", shop.path, tmp_path / "log.jsonl"), send)
    assert send(editor.start()) == ""

    first = session.prompt(TASK)
    session.use(editor.read("auth/tokens.py", 12, 20))
    session.use(editor.edit("auth/tokens.py"), lambda: shop.edit("auth/tokens.py", "Swap", "Trade"))
    session.log(editor.reply("a"), editor.reply("a"), editor.reply("b"))
    send(editor.stop())
    second = session.prompt("now add tests for that")
    api.patch("/sources/rotation", text=DECISION.replace("lasts a minute", "ends at once"))
    denial = session.shell()
    assert session.shell(lambda: commit_now(shop)) is None
    send(editor.end())

    assert ("Swap a" in first, "lasts a minute" in first) == (True, True)
    assert ("Trade a" in second, "def forget" in second, "a minute" in second) == (
        True,
        False,
        False,
    )
    assert ("Refresh token rotation has changed" in denial, "ends at once" in denial) == (
        True,
        True,
    )
    old, new = runs(store)
    assert (old.status, old.reason, old.follows) == ("blocked", "superseded", None)
    assert (new.status, new.reason, new.follows) == ("completed", "session_ended", old.id)
    head = shop.git("rev-parse", "HEAD")
    assert (work_of(store, old), work_of(store, new)) == ((["auth/tokens.py"], []), ([], [head]))
    assert api.get("/makers", commit=head[:7])["runs"] == [new.id]
    tokens = old.usage.input_tokens, old.usage.output_tokens
    assert tokens == ((0, 0) if shapes is Cursor else (200, 10))

    shown = [
        it["selection"] for run in (old, new) for it in steps(store, run, "session.pack_shown")
    ]
    blocks = [api.get(f"/selections/{one}")["block"] for one in shown]
    assert blocks == [first, second, denial[denial.index("<satchel-pack>") :]]
    assert all(store.call(replays.replay, replays.Replay(one)).identical for one in shown)

    covered = api.get(f"/runs/{old.id}/coverage")
    lines = {"held": 15, "of": 20} if shapes is Cursor else {"held": 8, "of": 9}
    assert covered["files_edited"] == {"held": 1, "of": 1}
    assert covered["lines_read"] == (lines if shapes.reads_files else {"held": 0, "of": 0})
    story = satchel("runs", "show", old.id).stdout
    assert re.search(f"(?s)prompted: {TASK}.*was given.*edited auth/tokens.py.*1 of 1 files", story)
    assert not re.search(b"private", store.everything_stored())
    assert api.post("/v1/verify")["intact"]
    assert api.post("/v1/read-models/audit")["identical"]
