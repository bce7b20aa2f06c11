"""`why` and `evidence`: an account of one commit, and of one run."""

import re
from collections.abc import Iterator
from typing import Annotated

import typer

from api.checkouts.client import open_checkout
from api.cli.options import Format, FormatOption, RepoOption, with_shared_options
from api.cli.output import counts, lines, show
from api.cli.story import short
from api.cli.target_options import TargetInTime
from application.audit import evidence as signed
from application.history import explanations
from application.history.explanations import Making
from application.runs.status import GetRun
from domain.errors import Invalid, NotFound, Refusal
from domain.maps.version import Reason
from domain.wording import counted
from infrastructure.decoding import decode
from infrastructure.repository.blame import commit_of_line
from infrastructure.repository.git import Git

NAMED_FILES = 6


@with_shared_options
def why(
    target: TargetInTime,
    what: Annotated[str, typer.Argument(metavar="COMMIT|PATH:LINE", help="What was made.")],
    repo: RepoOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Say which run made a commit or a line, on what task, and given what. Fails if none did.

    Example: satchel why auth/tokens.py:14
    """
    commit = what if re.fullmatch("[0-9a-fA-F]{7,64}", what) else _commit(target, repo, what)
    found = target.call(explanations.explain_commit, explanations.ExplainCommit(commit))
    show(found, lines(line for one in found.makers for line in _told(commit, one)), format)
    if not found.makers:
        raise Refusal(f"No run is on record as having made commit {commit[:12]}.")


def _commit(target: TargetInTime, repo: RepoOption, what: str) -> str:
    checkout = open_checkout(target.settings, repo, None)
    if (git := Git.around(checkout.root)) is None:
        raise Invalid(f"{checkout.root} is in no git repository. Give a commit's id.")
    if place := re.fullmatch(r"(.+):L?(\d{1,9})", what):
        [data] = checkout.contents([path := checkout.path_of(place[1])])
        if isinstance(data, Reason) or (text := decode(data)) is None:
            raise NotFound("text file", place[1])
        return commit_of_line(git, path, text, int(place[2]), target.settings.limits)
    if (commit := git.commit(what)) is None:
        raise NotFound("commit called", what, "Give a commit, or PATH:LINE.")
    return commit


def _told(commit: str, making: Making) -> Iterator[str]:
    run = making.run
    yield f"{commit[:12]} was made by {run.id} at {run.workflow} / {run.station}: {run.status}"
    yield f"Card {run.card}: {short(run.title)}"
    yield from (f"Prompt: {short(one)}" for one in making.prompts)
    yield from [f"({counted(making.earlier_packs, 'earlier pack')})"] * bool(making.earlier_packs)
    for pack in making.packs:
        files = ["erased or deleted"] if pack.files is None else list(pack.files[:NAMED_FILES])
        files += [f"{more} more" for more in [len((pack.files or ())[NAMED_FILES:])] if more]
        yield f"Pack {pack.selection}, for {pack.agent}: {', '.join(files) or 'no code'}"
    for one in making.given:
        approval = (
            f", approved by {one.approved_by} on {one.approved_at:%Y-%m-%d}"
            if one.approved_at
            else ""
        )
        name = f"{one.kind.capitalize()} {one.id}, version {one.version}"
        yield f"{name}{approval}: {short(one.text)}"
    last = (
        f", the last at {making.last_checkpoint:%Y-%m-%d %H:%M:%S} UTC"
        if making.last_checkpoint
        else ""
    )
    yield f"Checkpoints: {counts(making.checkpoints)}{last}"


@with_shared_options
def evidence(
    target: TargetInTime,
    run: Annotated[str | None, typer.Argument(help="A run's id.")] = None,
    key: Annotated[bool, typer.Option("--key", help="Print the public key instead.")] = False,
) -> None:
    """Print a signed record of one run, which a stranger can check without Satchel.

    Example: satchel evidence run-k2a5q7f3xe > evidence.json
    """
    if key == bool(run):
        raise Invalid("Name a run, or give --key.")
    if run:
        show(target.call(signed.get_evidence, GetRun(run)), "", Format.JSON)
    else:
        show(
            None, target.client()(signed.get_evidence_key, signed.GetEvidenceKey()).pem, Format.TEXT
        )
