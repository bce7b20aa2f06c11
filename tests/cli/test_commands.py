import json
import os
import pty
import subprocess
import tomllib
from contextlib import suppress

import pytest
import typer

from api.cli.main import application
from tests.support import ROOT, Repo

TASK = "Rotate the refresh token"


def commands(group=None, prefix=()):
    for name, command in getattr(
        group or typer.main.get_command(application()), "commands", {}
    ).items():
        yield " ".join((*prefix, name)), command
        yield from commands(command, (*prefix, name))


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


@pytest.mark.parametrize(("name", "command"), dict(commands()).items(), ids=dict(commands()))
def test_every_command_is_documented_and_has_an_example(name, command):
    manual = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    flags = [flag for param in command.params for flag in param.opts if flag.startswith("--")]

    assert f"Example: satchel {name}" in command.help
    assert f"satchel {name}" in manual
    assert [flag for flag in flags if flag not in manual] == []


def test_pack_prints_the_block_alone_and_writes_nothing_in_the_repository(satchel, shop):
    before = snapshot(shop.path)

    result = satchel("pack", TASK, cwd=shop.path / "billing")

    assert result.stdout == satchel.json("pack", "-", "--repo", shop.path, stdin=TASK)["block"]
    assert "def rotate(self, token):" in result.stdout
    assert "revision 1" in result.stderr
    assert snapshot(shop.path) == before
    assert satchel.home.stat().st_mode & 0o777 == 0o700


def test_a_pack_as_json_has_the_promised_fields(satchel, shop):
    pack = satchel.json("pack", TASK, "--repo", shop.path)

    assert set(pack) >= {
        *("run", "selection", "revision", "position", "hash", "block", "size_bytes"),
        *("budget_bytes", "omitted", "withheld", "items"),
    }
    assert set(pack["items"][0]) >= {
        *("citation", "kind", "path", "name", "lines", "size_bytes", "score", "reason")
    }


def test_the_version_is_the_packages(satchel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    assert satchel("--version").stdout == f"satchel {project['version']}\n"


def test_explain_shows_each_signals_share(satchel, shop):
    assert "meaning +" in satchel("pack", TASK, "--repo", shop.path, "--explain").stdout


def test_the_recorder_shows_what_was_given(satchel, shop):
    pack = satchel.json("pack", "invoice discount", "--repo", shop.path)
    citation = pack["items"][0]["citation"]
    shop.edit("billing/invoices.py", "- discount", "* discount")

    assert "invoice discount" in satchel("runs").stdout
    assert pack["selection"] in satchel("runs", "show", pack["run"]).stdout
    snapshot = json.loads(satchel("runs", "snapshot", pack["run"]).stdout)
    assert snapshot["participants"][0]["candidates"][0]["citation"] == citation
    assert satchel("runs", "pack", pack["selection"]).stdout == pack["block"]
    assert satchel("open", f"[{citation}]").stdout.endswith("- discount\n")
    assert satchel("runs", "cite", pack["run"], f"See {citation}").returncode == 0
    assert satchel("runs", "cite", pack["run"], "See Kaaaaaaaa:L1").returncode == 1


def test_modules_in_the_current_folder_are_never_imported(satchel, shop):
    trap = "raise SystemExit('the repository ran')"
    shop.write({f"{name}.py": trap for name in ("api", "domain", "multiprocessing", "signal")})

    assert satchel.json("pack", TASK, cwd=shop.path)["items"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["pack", " \n"], 2, "The task is empty"),
        (["pack", "-"], 2, "The task is empty"),
        (["pack", TASK, "--repo", "nowhere"], 1, "no folder 'nowhere'"),
        (["pack", TASK, "--repo", "README.md"], 1, "is not a folder"),
        (["pack", TASK, "--rev", "v9"], 1, "called 'v9'"),
        (["pack", TASK, "--rev=--output=x"], 1, "called '--output=x'"),
        (["pack", TASK, "--today", "3/4/2026"], 2, "--today"),
        (["pack", TASK, "--budget", "-1"], 2, "--budget"),
        (["pack", TASK, "--budget", "9" * 30], 2, "satchel: "),
        (["pack", TASK, "--paths", "../../etc"], 2, "is not inside"),
        (
            ["index", "--name", "a b"],
            2,
            "an id of letters, digits and any of `._:-` - at `$.repository`",
        ),
        (["open", "Kaaaaaaaa:L1"], 1, "no pack, or search within a run, that delivered"),
        (["runs", "show", "run-x"], 1, "no run 'run-x'"),
    ],
)
def test_a_mistake_gets_a_clear_message(satchel, shop, arguments, code, message):
    result = satchel(*arguments, cwd=shop.path)

    assert (result.returncode, result.stdout) == (code, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"SATCHEL_HOME": "/dev/null/home"}, "Set SATCHEL_HOME to a folder that you can write"),
        ({"SATCHEL_HOME": "store"}, "would lie inside"),
        ({"SATCHEL_MAX_TASK_BYTES": "5"}, "over the limit of 5 (SATCHEL_MAX_TASK_BYTES)"),
        ({"SATCHEL_MAX_FILE_BYTES": "lots"}, "SATCHEL_MAX_FILE_BYTES is 'lots'"),
        ({"PATH": "/nowhere"}, "git is not installed"),
    ],
)
def test_a_bad_setting_gets_a_clear_message(satchel, shop, env, message):
    result = satchel("pack", TASK, cwd=shop.path, env=env)

    assert result.returncode
    assert message in result.stderr


def test_an_empty_folder_gives_an_empty_pack_that_says_so(satchel, tmp_path):
    result = satchel("pack", TASK, "--repo", Repo(tmp_path / "empty").path)

    assert result.returncode == 0
    assert "Nothing matched the task." in result.stdout


def test_a_repository_with_no_commit_is_packed(satchel, repo):
    pack = satchel.json("pack", TASK, "--repo", repo.write_shop().path)

    assert pack["items"][0]["path"] == "auth/tokens.py"


def test_slow_work_shows_progress_on_a_terminal(satchel, repo):
    repo.write({f"m{n}.py": f"def f{n}(x):\n    return g(x)\n" * 100 for n in range(150)})
    screen, terminal = pty.openpty()
    shown = b""

    options = {"stderr": terminal, "stdout": subprocess.DEVNULL, "env": {"TERM": "xterm"}}
    with satchel.start("index", repo.path, **options):
        os.close(terminal)
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)

    assert b"/150" in shown
