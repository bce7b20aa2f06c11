"""`init`: setting editors up."""

from difflib import unified_diff
from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import Format, FormatOption
from api.cli.output import lines, remark, remarks, show, table
from api.cli.target_options import Organization
from api.editors import checks
from api.editors.editor import Editor
from api.editors.known import EDITORS
from api.editors.setup import Draft, Plan, is_installed
from api.settings import read_settings
from application.core.context import Client
from domain.errors import Invalid, Refusal
from domain.identity import DEFAULT
from domain.text.secrets import mask
from infrastructure.repository.git import Git

_NAMES = ", ".join(EDITORS)


def init(
    editor: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {_NAMES}. By default, each that is installed."),
    ] = None,
    project: Annotated[
        bool, typer.Option("--project", help="Use the repository's settings, not your own.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what would change.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take Satchel out again.")] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Try each part, and say what is left to do.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Set your editors up with Satchel's hooks and MCP server.

    Example: satchel init --editor claude-code --project
    """
    if check and (remove or dry_run):
        raise Invalid("--check changes nothing, so it cannot go with --remove or --dry-run.")
    editors = _editors(editor or [], is_any=remove)
    plan = Plan(_project() if project else None)
    if check:
        return _check(editors, plan.project, format)
    for one in editors:
        (plan.remove if remove else plan.set_up)(one)
    if not dry_run:
        plan.write()
    paths = [str(one.path) for one in plan.changed]
    text = "".join(map(_diff, plan.changed)) if dry_run else lines(f"Changed {it}" for it in paths)
    show({"editors": [one.name for one in editors], "changed": paths}, text, format)
    if not paths:
        remark("Satchel is not set up there." if remove else "It is all set up already.")
    elif not (remove or dry_run):
        remarks(f"{one.title}: {one.first_use}" for one in editors)
        remark(f"To try each part: satchel init --check{' --project' * project}")
    return None


def _editors(names: list[str], *, is_any: bool) -> list[Editor]:
    if unknown := [name for name in names if name not in EDITORS]:
        raise Invalid(f"There is no editor {unknown[0]!r}. Name one of {_NAMES}.")
    if names:
        return [EDITORS[name] for name in dict.fromkeys(names)]
    if found := [one for one in EDITORS.values() if is_any or is_installed(one)]:
        return found
    raise Refusal(f"No editor was found. Name one with --editor: {_NAMES}.")


def _project() -> Path:
    git = Git.around(Path.cwd())
    if not (git and git.work_tree):
        raise Refusal("--project needs a git repository, and this folder is in none.")
    return git.work_tree


def _diff(draft: Draft) -> str:
    """With no lines of context, since those may hold another program's key."""
    before, after = ((text or "").splitlines() for text in (draft.before, draft.after))
    changes = unified_diff(before, after, str(draft.path), str(draft.path), n=0, lineterm="")
    return mask("".join(f"{line}\n" for line in changes))


def _check(editors: list[Editor], project: Path | None, format: Format) -> None:
    def connect() -> Client:
        return Organization().client(is_patient=False)

    findings = [checks.of_store(read_settings(), connect, DEFAULT)]
    findings += (one for editor in editors for one in checks.of_editor(editor, project))
    listed = {"findings": [one._asdict() for one in findings]}
    show(listed, table(("PART", "STATE", "REMARK"), findings), format)
    if failed := [one.part for one in findings if one.state == "failed"]:
        raise Refusal(f"Failed: {', '.join(dict.fromkeys(failed))}.")
