"""`replay` and `diff`."""

from api.cli.options import Format, FormatOption, SelectionArgument, with_shared_options
from api.cli.output import lines, remark, show, table
from api.cli.target_options import TargetInTime
from domain.errors import Refusal
from domain.packs.comparison import Items

_CAUSES = {
    "erased_content": "text has been erased since",
    "newer_rule": "the pack rule is newer",
    "unexplained": "nothing on record explains it, so run satchel verify and satchel rebuild",
}


@with_shared_options
def replay(
    target: TargetInTime,
    selection: SelectionArgument,
    format: FormatOption = Format.TEXT,
) -> None:
    """Compute a recorded selection again. Fails unless it comes out identical.

    Example: satchel replay sel-q7f3xek2a5
    """
    from application.history import replays

    result = target.call(replays.replay, replays.Replay(selection))
    text = f"identical: {result.recorded_hash}\n" if result.identical else _listed(result.items)
    show(result, text, format)
    if causes := "; ".join(_CAUSES[cause] for cause in result.causes):
        outcome = "comes out differently" if result.replayed_hash else "cannot be computed again"
        raise Refusal(f"{selection} {outcome}: {causes}.")


@with_shared_options
def diff(
    target: TargetInTime,
    selection: SelectionArgument,
    other: SelectionArgument,
    format: FormatOption = Format.TEXT,
) -> None:
    """Say how two selections differ, and what happened between them.

    Example: satchel diff sel-q7f3xek2a5 sel-b2m4xw6c3d
    """
    from application.history import replays

    result = target.call(replays.diff, replays.Diff(selection, other))
    printed = [f"asked with other {', '.join(result.inputs)}"] * bool(result.inputs)
    printed += map(str, listed := dict.fromkeys((*result.causes, *result.events)))
    printed += [f"and {result.event_count - len(listed):,} more"] * result.more_events
    text = "The blocks are identical.\n" if result.identical else _listed(result.items)
    remark(f"From {result.before}, the earlier, to {result.after}.")
    show(result, text + lines(printed), format)


def _listed(items: Items | None) -> str:
    rows = [
        (
            change,
            one.before,
            one.after,
            one.citation,
            one.path,
            f"{one.name} ({one.how})" if one.how else one.name,
        )
        for change in Items.__struct_fields__
        for one in (getattr(items, change) if items else ())
    ]
    return table(("CHANGE", "WAS", "NOW", "CITATION", "PATH", "NAME"), rows) if rows else ""
