"""Answers about code as text, for an agent and for a terminal alike. Each counts what it cuts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from application.maps.queries import Impact
from application.maps.symbols import Outline, References
from domain.maps.facts import Lines
from domain.packs.block import one_line, quote
from domain.places.references import Reference
from domain.text.paths import Purpose, purpose_of
from domain.wording import counted

BRIEF_BYTES = 1000
NAMED_DEFINITIONS = 3

_CALLERS = "Callers:"


def of_references(found: References, *, is_brief: bool) -> str:
    """To stay brief, other lines go first, then the callers' text, and then the last callers."""
    listed = found.references.items
    tries = [(len(listed), True)]
    if is_brief:
        calls = len(list(takewhile(lambda one: _heading(one) == _CALLERS, listed)))
        tries += [(count, True) for count in range(len(listed) - 1, calls - 1, -1)]
        tries += [(count, False) for count in range(calls, 0, -1)]
    for count, with_text in tries:
        text = _lines(_references(found, listed[:count], with_text=with_text))
        if len(text.encode()) <= BRIEF_BYTES:
            break
    return text


def _references(found: References, shown: Sequence[Reference], *, with_text: bool) -> Iterator[str]:
    definitions = found.definitions
    for one in definitions.items[:NAMED_DEFINITIONS]:
        yield f"Defined: {one.path}{_at(one.lines)} {one.name}"
    if more := len(definitions.items[NAMED_DEFINITIONS:]) + definitions.omitted:
        yield f"and {counted(more, 'more definition')}. Ask for Class.name or path::name."
    for heading, some in groupby(shown, _heading):
        yield heading
        for path, in_file in groupby(some, lambda one: one.path):
            yield path
            yield from (_reference(one, with_text=with_text) for one in in_file)
    cut = found.references.items[len(shown) :]
    calls = found.omitted_calls + sum(one.how.endswith("call") for one in cut)
    counts = {"call": calls, "other line": len(cut) + found.references.omitted - calls}
    if left_out := [counted(count, noun) for noun, count in counts.items() if count]:
        yield f"Left out: {' and '.join(left_out)}. Give a limit to see more."
    if found.unread_files:
        yield f"Not read: {counted(found.unread_files, 'more file')} that may have it."
    if not (shown or left_out):
        yield "Nothing uses it." if definitions.items else "No file has that, as a whole word."


def _heading(one: Reference) -> str:
    if one.how.endswith("call"):
        return "Callers in tests:" if purpose_of(one.path) == Purpose.TEST else _CALLERS
    return "Imports:" if one.how == "import" else "Other lines with it:"


def _reference(one: Reference, *, with_text: bool) -> str:
    where = " ".join(
        filter(None, (str(one.line), one.within, "(possibly)" * (one.how == "possible_call")))
    )
    return f"  {where}: {one.text}" if with_text else f"  {where}"


def of_outline(found: Outline) -> str:
    def rows() -> Iterator[str]:
        yield found.path
        for one in found.entries.items:
            files = f" ({counted(one.files, 'file')})" if one.files else ""
            yield f"{'  ' * one.depth}{_at(one.lines)[1:]} {one.name}{files}"
        if omitted := found.entries.omitted:
            yield f"Left out: {omitted:,} more. Raise the limit, or ask for one class."
        elif not found.entries.items:
            yield "No file fits." if "*" in found.path else "It has no symbols or headings."

    return _lines(rows())


def of_impact(found: Impact) -> str:
    def rows() -> Iterator[str]:
        lists = {"Files": found.files, "Endpoints": found.endpoints, "Test files": found.test_files}
        for heading, affected in lists.items():
            if affected.items:
                yield f"{heading}, with their distance:"
            for one in affected.items:
                name = one.node.name if one.node.kind == "endpoint" else one.node.key
                yield f"  {one.distance} {name}{'' if one.certain else ' (possibly)'}"
            if affected.omitted:
                yield f"  and {affected.omitted:,} more"
        if not any(one.items for one in lists.values()):
            yield "No use of it was found."
        yield from found.warnings

    return _lines(rows())


def of_text(label: str, lines: Lines | None, text: str, omitted_lines: int = 0) -> str:
    """Each line with its number."""
    numbered = enumerate(quote(text).removesuffix("\n").split("\n"), lines[0] if lines else 1)
    rest = [f"Left out: {counted(omitted_lines, 'more line')}."] * bool(omitted_lines)
    body = "".join(f"{number}\t{line}\n" for number, line in numbered) if lines else text
    return _lines([label]) + body + _lines(rest)


def _at(lines: Lines | None) -> str:
    return "" if lines is None else f":{lines[0]}" + f"-{lines[1]}" * (lines[1] > lines[0])


def _lines(texts: Iterable[str]) -> str:
    return "".join(f"{quote(one_line(text.expandtabs(1)))}\n" for text in texts)
