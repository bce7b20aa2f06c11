"""`history`, `config`, `events` and `find`: what was there, and who changed it."""

import time
from typing import Annotated

import msgspec
import typer
from msgspec.structs import replace

from api.cli.change_text import of_changes
from api.cli.options import (
    AsOfOption,
    Format,
    FormatOption,
    SinceOption,
    UntilOption,
    with_shared_options,
)
from api.cli.output import lines, remark, show
from api.cli.target_options import Organization, Target, TargetInTime, moment
from application.audit import feed
from application.history import configuration, finding, revisions
from application.history.finding import Marked, RecordKind
from domain.history.revision import LISTED_LINES
from infrastructure.yaml_text import dump_yaml

POLL_SECONDS = 0.5

LimitOption = Annotated[int, typer.Option(min=1, help="How many to list.")]
OffsetOption = Annotated[int, typer.Option(min=0, help="How many to pass over.")]

config_app = typer.Typer(
    help="Show a workspace's configuration, or what changed in it.\n\nExample: satchel config show",
    no_args_is_help=True,
)


@with_shared_options
def history(
    target: TargetInTime,
    entity: Annotated[str, typer.Argument(metavar="KIND/ID", help="Such as card/pay-17.")],
    limit: LimitOption = 20,
    offset: OffsetOption = 0,
    most_lines: Annotated[
        int, typer.Option("--lines", min=1, help="The most lines of one field's difference.")
    ] = LISTED_LINES,
    format: FormatOption = Format.TEXT,
) -> None:
    """List an entity's revisions, newest first, with who changed what.

    Example: satchel history station/review
    """
    found = target.call(
        revisions.list_revisions, revisions.ListRevisions(entity, offset, limit, most_lines)
    )
    show(found, of_changes(found.items), format)
    _count_the_rest(found.count, offset + limit)


@config_app.command("show")
@with_shared_options
def show_configuration(target: TargetInTime, format: FormatOption = Format.TEXT) -> None:
    """Print the configuration as YAML that `apply` takes.

    Example: satchel config show --as-of 2026-03-01
    """
    found = target.call(configuration.get_configuration, configuration.GetConfiguration())
    show(found, dump_yaml(msgspec.json.decode(msgspec.json.encode(found.declared))), format)


@config_app.command("diff")
@with_shared_options
def compare_configurations(
    target: Target,
    base: Annotated[str, typer.Argument(metavar="A", help="A position, a date or a time.")],
    other: Annotated[str | None, typer.Argument(metavar="[B]", help="By default, now.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Say what changed in the configuration between two moments, and who changed it.

    Example: satchel config diff 2026-03-01
    """
    request = configuration.CompareConfigurations(base, as_of=moment(other))
    found = target.call(configuration.compare_configurations, request)
    show(found, of_changes(found.changes), format)
    if not found.changes:
        remark(f"It is the same at positions {found.base} and {found.position}.")


@with_shared_options
def events(
    organization: Organization,
    type: Annotated[
        list[str] | None, typer.Option(help="A type, or its start, such as run. May be repeated.")
    ] = None,
    stream: Annotated[str | None, typer.Option(help="A stream, or a kind of them.")] = None,
    actor: Annotated[str | None, typer.Option(help="Who caused it.")] = None,
    workspace: Annotated[str | None, typer.Option(help="By default, all.")] = None,
    since: SinceOption = None,
    until: UntilOption = None,
    after: Annotated[int, typer.Option(min=0, help="Start after this position.")] = 0,
    follow: Annotated[bool, typer.Option("--follow", help="Go on as more come.")] = False,
    as_of: AsOfOption = None,
    format: Annotated[Format, typer.Option(help="json prints a CloudEvent a line.")] = Format.TEXT,
) -> None:
    """Print the events that match, oldest first.

    Example: satchel events --type run.ended --since 7d
    """
    call, limit = organization.client(), organization.settings.limits.page_rows
    request = feed.ListEvents(
        after, limit, moment(as_of), tuple(type or ()), stream, actor, since, until, workspace
    )
    while (page := call(feed.list_events, request)).events or follow:
        written = (
            msgspec.json.encode(one).decode() + "\n" if format == Format.JSON else _line(one)
            for one in page.events
        )
        show(None, "".join(written), Format.TEXT)
        request = replace(request, after=page.next)
        time.sleep(0 if page.events else POLL_SECONDS)


def _line(event: feed.CloudEvent) -> str:
    time = f"{event.time:%Y-%m-%d %H:%M:%S}"
    return lines([f"{event.position}  {time}  {event.actor}  {event.type}  {event.subject}"])


@with_shared_options
def find(
    target: TargetInTime,
    words: Annotated[list[str], typer.Argument(help='Words, "phrases", and field:word.')],
    kind: Annotated[RecordKind | None, typer.Option(help="Only records of this kind.")] = None,
    limit: LimitOption = 20,
    offset: OffsetOption = 0,
    format: FormatOption = Format.TEXT,
) -> None:
    """Search cards, comments, memory and source titles.

    Example: satchel find '"refresh token" label:bug'
    """
    request = finding.FindRecords(" ".join(words), kind, offset=offset, limit=limit)
    found = target.call(finding.find_records, request)
    rows = []
    for one in found.items:
        about = f"{one.kind}/{one.id}  {one.author}, {one.created_at or one.time:%Y-%m-%d}"
        rows += [about, *(f"  {_marked(it)}" for it in (one.title, one.snippet) if it.text)]
    show(found, lines(rows), format)
    if not found.count:
        remark("Nothing matched.")
    _count_the_rest(found.count, offset + limit)


def _marked(marked: Marked) -> str:
    text = marked.text
    for start, stop in reversed(marked.highlights):
        text = f"{text[:start]}*{text[start:stop]}*{text[stop:]}"
    return " ".join(text.split())


def _count_the_rest(count: int, shown: int) -> None:
    if count > shown:
        remark(f"There are {count - shown:,} more: raise --limit, or give --offset {shown}.")
