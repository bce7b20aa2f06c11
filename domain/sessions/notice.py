"""What an agent is told when something that its session was given has changed."""

from collections.abc import Mapping, Sequence

from domain.packs.block import one_line, quote
from domain.runs.watch import Change

_DENIED = "Satchel stopped this call, once: something that you were given has changed."
_CHANGED = "Satchel: something that you were given earlier has changed."
_NEW_TEXT = "What follows replaces what you had. Check your work against it, then go on."
_NO_TEXT = "Check your work against that, then go on."


def write(changes: Sequence[Change], fates: Mapping[int, str], block: str, *, denies: bool) -> str:
    """`fates` says, by a change's position, what has become of the page or note that it was to."""
    said = (fates.get(one.position) or str(one) for one in changes)
    listed = (f"- {quote(one_line(one))}" for one in dict.fromkeys(said))
    lines = [_DENIED if denies else _CHANGED, *listed, _NEW_TEXT if block else _NO_TEXT, block]
    return "\n".join(lines)
