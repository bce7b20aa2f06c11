"""How the items of two packs differ."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from domain.packs.candidate import Candidate


class Place(Struct, frozen=True):
    citation: str
    path: str | None
    name: str
    before: int | None
    """Its rank, from 1."""
    after: int | None
    how: str = ""
    """What is different about an item that has changed."""


class Items(Struct, frozen=True):
    added: tuple[Place, ...]
    dropped: tuple[Place, ...]
    moved: tuple[Place, ...]
    """Not those that kept their rank, or only shifted because another came or went."""
    changed: tuple[Place, ...]
    """Shown in another form, with other lines, or from another revision of a file or source."""


def compare(before: Sequence[Candidate], after: Sequence[Candidate]) -> Items:
    old, new = _by_key(before), _by_key(after)
    stayed = [[key for key in one if key in other] for one, other in ((old, new), (new, old))]
    runs = SequenceMatcher(None, stayed[0], stayed[1], autojunk=False).get_matching_blocks()
    in_order = {key for start, _, size in runs for key in stayed[0][start : start + size]}

    def place(key: object) -> Place:
        _, item = new.get(key) or old[key]
        return Place(
            citation=item.citation,
            path=item.path or item.source,
            name=item.name,
            before=old[key][0] if key in old else None,
            after=new[key][0] if key in new else None,
            how=_difference(old[key][1], item) if key in old and key in new else "",
        )

    return Items(
        added=tuple(place(key) for key in new if key not in old),
        dropped=tuple(place(key) for key in old if key not in new),
        moved=tuple(
            place(key) for key in stayed[1] if key not in in_order and old[key][0] != new[key][0]
        ),
        changed=tuple(place(key) for key in stayed[1] if _difference(old[key][1], new[key][1])),
    )


def _by_key(items: Sequence[Candidate]) -> dict[object, tuple[int, Candidate]]:
    """Key items by file and name: a symbol's citation holds its line, which edits move."""
    keyed: dict[object, tuple[int, Candidate]] = {}
    for rank, item in enumerate(items, 1):
        key = item.citation.partition(":")[0], item.name
        keyed[item.citation if key in keyed else key] = rank, item
    return keyed


def _difference(before: Candidate, after: Candidate) -> str:
    if before.form != after.form:
        return f"shown as {after.form}, where it was {before.form}"
    if not (before.shown and after.shown):
        return ""
    found = [f"its {'source' if after.source else 'file'} was edited"] * (before.blob != after.blob)
    if before.shown != after.shown:
        found.append("lines {}-{}, where they were {}-{}".format(*after.shown, *before.shown))
    return "; ".join(found)
