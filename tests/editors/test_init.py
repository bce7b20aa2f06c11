import json
import tomllib

import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.editors.known import EDITORS
from api.editors.setup import Plan
from domain.errors import Refusal
from infrastructure.jsonc import JsonFile

EVERY = [word for name in EDITORS for word in ("--editor", name)]
THEIRS = {
    ".claude/settings.json": """{
\t"model": "opus",
\t"hooks": {
\t\t"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "guard é"}]}]
\t}
}""",
    ".claude.json": '{"mcpServers": {"other": {"command": "other"}}, "numStartups": 1.50}',
    ".codex/config.toml": """# My settings
model = "small"  # the quick one

[mcp_servers.other]
command = "other"

# About profiles
[profiles.deep]
model = "large"
# The end""",
    ".gemini/settings.json": """// My settings
{
    /* The look */
    "ui": {"theme": "dark"}, // a trailing comma
    "hooks": {
        // none yet
    },
}
""",
    ".cursor/hooks.json": """{
  "version": 1,
  "hooks": {
    "stop": [
      {"command": "ding"} // mine
    ]
  }
}
""",
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    return folder


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())


def files_in(folder):
    found = (one for one in folder.rglob("*") if one.is_file() and ".git" not in one.parts)
    return {str(one.relative_to(folder)): one.read_bytes().decode() for one in found}


def apply(step, *names, project=None):
    plan = Plan(project)
    for name in names or EDITORS:
        step(plan, EDITORS[name])
    plan.write()
    return plan.changed


def is_subsequence(old, new):
    letters = iter(new)
    return all(letter in letters for letter in old)


@pytest.mark.parametrize(
    "saved", [str, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text]
)
def test_it_only_adds_to_a_users_files_once_and_removing_gives_back_each_byte(home, saved):
    write(home, theirs := {name: saved(text) for name, text in THEIRS.items()})

    apply(Plan.set_up)
    after = files_in(home)
    assert all(is_subsequence(text, after[name]) for name, text in theirs.items())
    assert all(("\r" in after[name]) == ("\r" in text) for name, text in theirs.items())
    assert apply(Plan.set_up) == []
    apply(Plan.remove)

    assert files_in(home) == theirs


def test_each_editor_gets_its_hooks_its_server_and_the_variables_but_no_token(home, satchel):
    result = satchel("init", *EVERY, env={"SATCHEL_TOKEN": "zanzibar"})

    files = files_in(home)
    assert (result.returncode, "zanzibar" in "".join(files.values())) == (0, False)
    assert "trust Satchel's hooks" in result.stderr
    for editor in EDITORS.values():
        hooks = json.loads(editor.places(None).hooks.read_text())["hooks"]
        assert list(hooks) == list(editor.events)
    codex = tomllib.loads(files[".codex/config.toml"])["mcp_servers"]["satchel"]
    gemini = json.loads(files[".gemini/settings.json"])["mcpServers"]["satchel"]
    assert {"SATCHEL_SERVER", "SATCHEL_TOKEN", "SATCHEL_HOME"} <= set(codex["env_vars"])
    assert (gemini["env"]["SATCHEL_TOKEN"], gemini["args"][-1]) == ("$SATCHEL_TOKEN", "mcp")
    assert json.loads(files[".cursor/hooks.json"])["version"] == 1
    satchel("init", "--remove")
    assert files_in(home) == {}


def test_a_projects_files_name_no_path_and_a_dry_run_writes_nothing(home, satchel, repo):
    dry = satchel("init", "--project", "--dry-run", *EVERY, cwd=repo.path)
    assert ('"command": "satchel hook codex"' in dry.stdout, files_in(repo.path)) == (True, {})

    satchel("init", "--project", *EVERY, cwd=repo.path)

    assert json.loads(files_in(repo.path)[".mcp.json"]) == {
        "mcpServers": {"satchel": {"command": "satchel", "args": ["mcp"]}}
    }
    assert files_in(home) == {}


def test_only_the_editors_that_are_there_are_set_up(home, satchel, tmp_path):
    nothing = {"PATH": str(tmp_path)}
    assert "No editor was found" in satchel("init", env=nothing).stderr
    (home / ".gemini").mkdir()

    assert satchel.json("init", env=nothing)["editors"] == ["gemini"]
    assert satchel("init", "--editor", "vim").returncode == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".cursor/mcp.json", '{"mcpServers": {', "line 1 column 17"),
        (".gemini/settings.json", "[]", "not a JSON object"),
        (".codex/hooks.json", '{"hooks": []}', "`hooks` is not an object"),
        (".codex/config.toml", "model = ", "line 1"),
        (".codex/config.toml", "mcp_servers = 3", "not a table"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_named_and_no_file_is_changed(home, name, text, cause):
    write(home, {name: text})

    with pytest.raises(Refusal, match=f"Cannot edit .*{name}, so nothing was changed.*{cause}"):
        apply(Plan.set_up)

    assert files_in(home) == {name: text}


def test_a_hook_and_a_server_from_before_keep_their_options_and_are_not_doubled(home):
    hook = {"type": "command", "command": "satchel hook claude-code --workspace shop"}
    other = {"type": "command", "command": "other"}
    before = {"hooks": {"UserPromptSubmit": [{"hooks": [other, hook]}]}}
    server = '[mcp_servers.satchel]\ncommand = "satchel"  # mine\nargs = ["mcp", "--repo", "x"]\n'
    write(home, {".claude/settings.json": json.dumps(before), ".codex/config.toml": server})

    apply(Plan.set_up, "claude-code", "codex")
    files = files_in(home)
    apply(Plan.remove)

    hooks = json.loads(files[".claude/settings.json"])["hooks"]
    assert (hooks["UserPromptSubmit"], hooks["Stop"]) == (
        [{"hooks": [other, hook]}],
        [{"hooks": [hook]}],
    )
    assert files[".codex/config.toml"].startswith(server)
    assert "SATCHEL_TOKEN" in files[".codex/config.toml"]
    assert {name: json.loads(text) for name, text in files_in(home).items()} == {
        ".claude/settings.json": {"hooks": {"UserPromptSubmit": [{"hooks": [other]}]}}
    }


def test_the_path_of_an_installation_that_is_gone_is_replaced(home):
    hooks = {"hooks": {"stop": [{"command": "/gone/bin/satchel hook cursor"}]}, "version": 1}
    server = {"mcpServers": {"satchel": {"command": "/gone/bin/satchel", "args": ["mcp"]}}}
    write(home, {".cursor/hooks.json": json.dumps(hooks), ".cursor/mcp.json": json.dumps(server)})

    apply(Plan.set_up, "cursor")

    assert "/gone" not in "".join(files_in(home).values())
    assert len(json.loads(files_in(home)[".cursor/hooks.json"])["hooks"]["stop"]) == 1


def test_a_linked_file_stays_a_link_with_its_mode(home, tmp_path):
    (kept := tmp_path / "settings.json").write_text('{"a": 1}')
    kept.chmod(0o640)
    (home / ".gemini").mkdir()
    (link := home / ".gemini/settings.json").symlink_to(kept)

    apply(Plan.set_up, "gemini")

    assert (link.is_symlink(), kept.stat().st_mode & 0o777) == (True, 0o640)
    assert "BeforeAgent" in kept.read_text()


def test_check_says_what_is_not_set_up_and_what_turns_hooks_off(home, satchel):
    write(home, {".claude/settings.json": '{"disableAllHooks": true}'})
    apply(Plan.set_up, "claude-code")

    result = satchel(
        "init", "--check", "--editor", "claude-code", "--editor", "codex", "--format", "json"
    )

    states = {one["part"]: one["state"] for one in json.loads(result.stdout)["findings"]}
    assert result.returncode == 1
    assert states == {
        "store": "ok",
        "Claude Code hook": "failed",
        "Claude Code MCP server": "ok",
        "Claude Code": "to do",
        "Codex settings": "failed",
    }


GAPS = st.sampled_from(["", " ", "\n  ", " // a, }\n", "/* ] */", "\r\n\t"])


@given(
    st.lists(st.tuples(GAPS, GAPS, st.sampled_from(["1", '"}"', "[]", "{}"])), min_size=1),
    GAPS,
    st.booleans(),
)
def test_any_layout_takes_a_member_and_gives_it_back(members, ending, has_last_comma):
    written = (
        f'{before}"k{n}": {value}{after}' for n, (before, after, value) in enumerate(members)
    )
    file = JsonFile(text := "{" + ",".join(written) + "," * has_last_comma + ending + "}")

    file.add([], "new", {"a": [1]})
    assert json5.loads(file.text) == json5.loads(text) | {"new": {"a": [1]}}
    file.remove(["new"])

    assert file.text == text
