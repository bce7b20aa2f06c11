"""A hook never stalls or breaks its editor."""

import fcntl
import json
import socket

import pytest

from api.wiring import open_store
from application.checkouts.whole_map import QUICK_FILES
from domain.identity import short_id
from domain.maps.version import WORKTREE
from tests.editors.payloads import SHAPES
from tests.editors.support import TASK

MANY = {f"more/m{n}.py": f"def more_{n}():\n    pass\n" for n in range(QUICK_FILES + 1)}


def prompt(shop):
    return json.dumps({"prompt": TASK, "cwd": str(shop.path / "billing"), "session_id": "s"})


def check(satchel, tmp_path, **env):
    env["HOME"] = str(tmp_path / "user")
    satchel("init", "--editor", "claude-code", env=env)
    return satchel("init", "--check", "--editor", "claude-code", env=env)


def test_an_event_with_only_a_prompt_and_a_folder_gets_a_pack_as_plain_text(satchel, shop):
    event = json.dumps({"prompt": TASK, "cwd": str(shop.path)})

    printed = satchel("hook", "claude-code", "--new-flag", stdin="\ufeff" + event).stdout

    assert (printed.startswith("<satchel-pack>"), "def rotate" in printed) == (True, True)


def test_a_long_index_goes_to_the_background_and_the_last_whole_map_serves(store, sessions, shop):
    (locks := store.home / "cache" / "indexing").mkdir()

    def await_index():
        with (locks / short_id(shop.path)).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)

    shop.write(MANY)
    assert sessions("first").prompt(TASK) == ""
    await_index()
    assert "entry.gone" in sessions("second").prompt(TASK)

    shop.write({path: text + "# changed\n" for path, text in MANY.items()})
    shop.edit("auth/vault.py", "True", "1")
    meanwhile = sessions("third").prompt(TASK)
    await_index()

    assert ("def rotate" in meanwhile, "entry.gone" in meanwhile) == (True, False)
    assert "entry.gone = 1" in sessions("fourth").prompt(TASK)


@pytest.mark.parametrize("event", ["", "{", "[]", '{"prompt": 7}', '{"prompt": "\\ud800"}'])
def test_a_malformed_event_is_passed_over(satchel, shop, event):
    result = satchel("hook", "claude-code", stdin=event, cwd=shop.path)

    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr.startswith("satchel: The input is no event of Claude Code's")


@pytest.mark.parametrize("shapes", SHAPES)
def test_an_unknown_event_or_odd_arguments_break_nothing(sessions, shapes):
    session = sessions(shapes=shapes)

    assert session.send(session.shapes.event("SomethingNew", extra=[1])) == ""
    for name in ("Read", "Edit", "read_file", "replace", "a tool, named oddly"):
        for arguments in (None, "text", {"file_path": 7}, {"file_path": "a\0", "start_line": "x"}):
            assert session.use(session.shapes.tool(name, arguments)) is None


def test_check_tells_of_a_malformed_event_once(satchel, tmp_path):
    satchel("hook", "claude-code", stdin="{")

    first, second = check(satchel, tmp_path), check(satchel, tmp_path)

    assert (first.returncode, "is no event of Claude Code's" in first.stdout) == (1, True)
    assert (second.returncode, "has not called Satchel yet" in second.stdout) == (0, True)


@pytest.mark.both_stores
def test_with_the_store_locked_the_hook_gives_up_and_check_says_so(store, satchel, shop, tmp_path):
    limit = {"SATCHEL_MAX_HOOK_SECONDS": "3"}
    store.index(shop)
    before = len(store.events())

    with open_store(store.settings).log.writing():
        result = satchel("hook", "claude-code", stdin=prompt(shop), env=limit)
        checked = check(satchel, tmp_path, **limit)

    assert (result.returncode, result.stdout, "gave up after 3 s" in result.stderr) == (0, "", True)
    assert (checked.returncode, "is locked by another process" in checked.stdout) == (1, True)
    assert len(store.events()) == before


@pytest.mark.parametrize(("is_listening", "cause"), [(False, "Cannot reach"), (True, "not answer")])
def test_with_the_server_down_no_local_store_takes_its_place(
    satchel, shop, tmp_path, is_listening, cause
):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        env = {
            "SATCHEL_SERVER": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "SATCHEL_TOKEN": "t",
        }
        if is_listening:
            silent.listen()
            env["SATCHEL_MAX_HOOK_SECONDS"] = "3"
        result = satchel("hook", "claude-code", stdin=prompt(shop), env=env)
        checked = check(satchel, tmp_path, **env)

    assert (result.returncode, result.stdout, result.stderr[:8]) == (0, "", "satchel:")
    assert (checked.returncode, cause in checked.stdout) == (1, True)
    assert not (satchel.home / "satchel.db").exists()


def test_a_home_that_cannot_be_made_is_named(satchel, shop):
    result = satchel("hook", "claude-code", stdin=prompt(shop), env={"SATCHEL_HOME": "/dev/null/x"})

    assert (result.returncode, result.stdout, "/dev/null" in result.stderr) == (0, "", True)


def test_through_a_server_a_session_works_alike_and_moves_no_branch(
    served, satchel, shop, tmp_path
):
    server, api = served
    token = api.post("/v1/tokens", role="harness")["token"]
    env = {
        "SATCHEL_SERVER": server.url,
        "SATCHEL_TOKEN": token,
        "SATCHEL_HOME": str(tmp_path / "own"),
    }

    printed = [
        satchel("hook", "claude-code", stdin=prompt(shop) + " " * n, env=env) for n in (0, 1)
    ]

    assert [("def rotate" in it.stdout, it.stderr) for it in printed] == [(True, ""), (False, "")]
    refs = [one["data"]["ref"] for one in api.events() if one["type"].endswith("map.recorded.v1")]
    assert [one.startswith(WORKTREE) for one in refs] == [True]
