"""A command gives the same through the resident process as by itself, whatever befalls that."""

import json
import os
import pty
import signal
from collections import Counter
from pathlib import Path

import pytest

from tests.resident.support import eventually, has_ended
from tests.support import Repo, Store

TASK = "Rotator.rotate forgets the refresh token"
ALONE = {"SATCHEL_RESIDENT": "off"}


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def await_gate(gate):
    eventually(Path(f"{gate}.reached").exists)


def open_gate(gate):
    """Let what waits there go on, and all that comes later."""
    descriptor = os.open(gate, os.O_RDWR)
    gate.unlink()
    os.write(descriptor, b"\n" * 9)
    os.close(descriptor)


def recorded(resident):
    store = Store(resident.home, database_url=resident.settings["SATCHEL_DATABASE_URL"] or None)
    return Counter(type(one.event).__name__ for one in store.events())


@pytest.mark.both_stores
def test_packs_are_the_same_bytes_with_it_and_without(resident, shop, tmp_path):
    process = resident.up()
    alone = ALONE | {"SATCHEL_HOME": str(tmp_path / "alone"), "SATCHEL_DATABASE_URL": ""}
    edits = [
        {},
        {"auth/vault.py": "# Für später\nclass Vault:\n    def forget(self, token): ...\n"},
        {"auth/audit.py": "from auth.tokens import Rotator\ndef log(): Rotator.rotate(1, 2)\n"},
    ]

    for edit in edits:
        command = ("pack", TASK, "--repo", shop.write(edit).path, "--explain")
        served = resident(*command)
        assert resident.workers() == {process.pid}
        assert "def rotate" in served.stdout
        assert served.stdout == resident(*command, env=alone).stdout
        resident.workers()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("--version",), 0),
        (("pack", "--help"), 0),
        (("map", "outline", "auth/vault.py"), None),
        (("search", "container"), 0),
        (("pack", "--budget", "-1", "x"), 2),
        (("pack", " "), 2),
        (("pack", TASK, "--rev", "n\u00f6ne"), 1),
        (("pack", os.fsdecode(b"caf\xe9 token")), 0),
        (("open", "Knothing:L1"), 1),
    ],
)
def test_output_and_exit_status_are_the_commands_own(resident, shop, arguments, status):
    resident.up()

    served, alone = (resident(*arguments, cwd=shop.path, env=env) for env in ({}, ALONE))

    assert outcome(served) == outcome(alone)
    assert status in (served.returncode, None)


def test_each_caller_has_its_own_folder_and_environment(resident, shop, tmp_path):
    process = resident.up(env={"SATCHEL_MAX_TASK_BYTES": "5"})
    garden = Repo.create(tmp_path / "garden").write({"beds.py": "def rotate_crops(): ..."})

    limited = resident("pack", "rotate", cwd=shop.path, env={"SATCHEL_MAX_TASK_BYTES": "5"})
    in_shop = resident("pack", "rotate", "--paths", "tokens.py", cwd=shop.path / "auth")
    in_garden = resident("pack", "rotate", cwd=garden.path)

    assert "SATCHEL_MAX_TASK_BYTES" in limited.stderr
    assert ("auth/tokens.py" in in_shop.stdout, "beds.py" in in_shop.stdout) == (True, False)
    assert ("auth/tokens.py" in in_garden.stdout, "beds.py" in in_garden.stdout) == (False, True)
    assert resident.workers() == {process.pid}
    eventually(lambda: process.cwd() == "/")


def test_one_callers_token_is_never_used_for_another(served, resident, shop, tmp_path):
    server, api = served
    resident.home = tmp_path / "laptop"
    resident.settings |= {"SATCHEL_HOME": str(resident.home), "SATCHEL_SERVER": server.url}
    process = resident.up(env={"SATCHEL_TOKEN": api.token})

    allowed = resident("pack", TASK, cwd=shop.path, env={"SATCHEL_TOKEN": api.token})
    refused = resident("pack", TASK, cwd=shop.path)

    assert (allowed.returncode, refused.returncode, refused.stdout) == (0, 1, "")
    assert resident.workers() == {process.pid}
    assert api.token not in process.environ().values()


def test_a_terminal_is_treated_as_one(resident, shop):
    process = resident.up()
    shop.write({"auth/colours.py": "def rotate_colours():\n    return '\x1b[31m'\n"})
    ours, theirs = pty.openpty()

    resident("pack", "rotate_colours", cwd=shop.path, stdout=theirs)

    shown = os.read(ours, 1 << 16)
    assert (b"def rotate_colours" in shown, b"\x1b" in shown) == (True, False)
    assert resident.workers() == {process.pid}


@pytest.mark.parametrize("command", [("pack", "-"), ("hook", "claude-code")])
@pytest.mark.parametrize("moment", ["reading", "recording"])
@pytest.mark.both_stores
def test_killed_in_mid_call_the_command_succeeds_and_records_once(resident, shop, command, moment):
    resident("index", shop.path)
    process, gate, before = resident.up(), resident.gate(), recorded(resident)
    store = Store(resident.home, database_url=resident.settings["SATCHEL_DATABASE_URL"] or None)
    text = TASK if command[0] == "pack" else json.dumps({"prompt": TASK})

    with resident.start(*command, cwd=shop.path, env={"GATE": str(gate)}) as caller:
        caller.stdin.write(text)
        caller.stdin.close()
        await_gate(gate)
        assert process.pid in resident.workers()
        if moment == "recording":
            open_gate(gate)
            while store.services.log.head() == before.total():
                assert caller.poll() is None or store.services.log.head() > before.total()
        process.kill()
        if moment == "reading":
            open_gate(gate)
        printed = caller.stdout.read()

    assert (caller.returncode, printed.count("<satchel-pack>")) == (0, 1)
    assert "def rotate" in printed
    new = recorded(resident) - before
    assert (new["CardSaved"], new["RunStarted"], new["SelectionRecorded"]) == (1, 1, 1)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_ctrl_c_stops_only_its_own_command(resident, shop, sent, status):
    process, gate = resident.up(), resident.gate()

    with resident.start("pack", "invoice total", cwd=shop.path, env={"GATE": str(gate)}) as first:
        await_gate(gate)
        with resident.start("pack", TASK, cwd=shop.path) as second:
            first.send_signal(sent)
            assert (first.wait(), first.stdout.read(), first.stderr.read()) == (status, "", "")
            printed = second.stdout.read()
    open_gate(gate)

    assert (second.returncode, "def rotate" in printed) == (0, True)
    assert recorded(resident)["SelectionRecorded"] == 1
    eventually(lambda: has_ended(process))
    [successor] = resident.processes()
    resident.await_ready(successor)


def test_a_caller_does_not_wait_for_anothers_long_command(resident, shop):
    process, gate = resident.up(), resident.gate()

    with resident.start("pack", "invoice total", cwd=shop.path, env={"GATE": str(gate)}) as slow:
        await_gate(gate)
        assert "def rotate" in resident("pack", TASK, cwd=shop.path).stdout
        open_gate(gate)
        assert "def invoice_total" in slow.stdout.read()

    assert resident.processes() == [process]


def test_a_hook_that_runs_out_of_time_leaves_the_process_warm_and_records_no_pack(resident, shop):
    resident("index", shop.path)
    process, gate = resident.up(), resident.gate()

    late = resident.hook(TASK, shop, env={"GATE": str(gate), "SATCHEL_MAX_HOOK_SECONDS": "2"})
    open_gate(gate)
    resident.await_ready(process)

    assert (late.returncode, late.stdout, "gave up after 2 s" in late.stderr) == (0, "", True)
    assert (recorded(resident)["TurnTaken"], recorded(resident)["SelectionRecorded"]) == (1, 0)
