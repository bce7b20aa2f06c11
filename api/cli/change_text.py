"""What became of entities, as text."""

from collections.abc import Iterable, Iterator

from api.cli.output import lines
from application.history.revisions import EntityChange
from domain.wording import counted


def of_changes(changes: Iterable[EntityChange], *, has_happened: bool = True) -> str:
    return lines(line.expandtabs(4) for one in changes for line in _lines(one, has_happened))


def _lines(change: EntityChange, has_happened: bool) -> Iterator[str]:
    when = f"{change.time:%Y-%m-%d %H:%M:%S} UTC, position {change.position}"
    if has_happened:
        yield f"{change.actor} {change.action} {change.entity} at {when} (version {change.version})"
    else:
        yield f"would be {change.action}: {change.entity}"
    if change.erased:
        yield f"  {', '.join(one.field for one in change.fields)}: the text has been erased"
        return
    for field in change.fields:
        yield f"  {field.field}"
        yield from (f"    {line}" for line in field.lines)
        yield from [f"    and {counted(field.omitted_lines, 'more line')}"] * bool(
            field.omitted_lines
        )
