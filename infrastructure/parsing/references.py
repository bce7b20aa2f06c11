"""The names that each definition uses, with each receiver's type where the file states it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from tree_sitter import Node

from domain.maps.facts import ARITY, ROOT, SELF, SUPER, TOP_LEVEL, UNKNOWN, PartKind, Reference, Use
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.spelling import dotted, type_name
from infrastructure.parsing.definitions import Definition, Definitions
from infrastructure.syntax import Match

NAME_CHARACTERS = 160
_CUT = NAME_CHARACTERS + 1

_USES: Mapping[str, Use] = {
    "base": "base",
    "call": "call",
    "annotation": "type",
    "mention.type": "type",
    "mention": "mention",
}
_DOTTED = re.compile(r"[\w$#][\w$#-]*(?:\.[\w$#][\w$#-]*)*[?!]?")
_LAST_ARITY = re.compile(rf"{ARITY}\d+$")
_FUNCTIONS = (PartKind.FUNCTION, PartKind.TEST)


class References:
    def __init__(
        self, source: bytes, language: Language, definitions: Definitions, imported: Collection[str]
    ) -> None:
        self._source = source
        self._language = language
        self._definitions = definitions
        self._imported = imported
        self._classes = {one.name: one for one in definitions if one.kind == PartKind.CLASS}

    def read(self, matches: Mapping[str, Sequence[Match]], text: Text) -> Iterator[Reference]:
        self._declare(matches, text)
        source, owner_at, seen = self._source, self._definitions.owner_at, set()
        for capture, use in _USES.items():
            end, spelled, may_be_step = 0, set(), use in ("type", "mention")
            for match in matches[capture]:
                node = match[capture][0]
                last_end, (start, end) = end, node.byte_range
                # The last step of a qualified name is matched again, as a name by itself.
                if may_be_step and (end == last_end or source[start - 2 : start] == b"::"):
                    continue
                owner = owner_at(start)
                if "object" in match:
                    start = match["object"][0].start_byte
                written = source[start:end] if end - start < _CUT else source[end - _CUT : end]
                if (owner, written) in spelled:
                    continue
                spelled.add((owner, written))
                name = self._name(written, owner, capture)
                if name and (use == "call" or name[0] != UNKNOWN) and (owner, name) not in seen:
                    seen.add((owner, name))
                    yield Reference(part=owner, name=name, use=use, line=line_of(node))

    def _declare(self, matches: Mapping[str, Sequence[Match]], text: Text) -> None:
        definitions, with_arity = self._definitions, self._language.counts_type_arguments
        for capture, kinds in (("local", _FUNCTIONS), ("field", (PartKind.CLASS,))):
            for match in matches[capture]:
                node: Node = match[capture][0]
                owner = definitions.owner_at(node.start_byte)
                if capture == "field":
                    holder = next((d for d in definitions.outward(owner) if d.kind in kinds), None)
                else:
                    holder = definitions[owner] if owner != TOP_LEVEL else None
                if holder and holder.kind in kinds and not holder.locals.get(name := text(node)):
                    written = text(match["type"][0]) if "type" in match else ""
                    holder.locals[name] = written and self._rooted(
                        written, type_name(written, with_arity)
                    )
        for one in definitions:
            if one.parent != TOP_LEVEL and not definitions[one.parent].locals.get(one.name):
                definitions[one.parent].locals.pop(one.name, None)

    def _name(self, written: bytes, owner: int, capture: str) -> str | None:
        name = text = written[-NAME_CHARACTERS:].decode(errors="ignore")
        is_type = _USES[capture] == "type"
        if not (is_plain := name.isidentifier()):
            name = dotted(name, self._language.counts_type_arguments)
            name = _LAST_ARITY.sub("", name) if capture == "call" else name
        if capture == "annotation":
            name = name.removesuffix(suffix := self._language.annotation_suffix) + suffix
        head, dot, rest = name.partition(".")
        if (is_plain or _DOTTED.fullmatch(name)) and len(written) <= NAME_CHARACTERS:
            if head in self._language.receivers:
                head = self._language.receivers[head]
                if not dot:
                    return None if head in (SELF, SUPER) else head
                return self._through_field(head, self._class_around(owner), rest)
            if is_type or (declared := self._declared(head, owner)) is None:
                return name if text[0] == name[0] else self._rooted(text, name)
            if declared and dot:
                return self._through_field(declared, self._classes.get(declared), rest)
            if head in self._imported:
                return name
        member = name.rpartition(".")[2]
        return f"{UNKNOWN}.{member}" if dot and _DOTTED.fullmatch(member) else None

    def _rooted(self, written: str, name: str) -> str:
        """A name with `ROOT` for its head, if it was written in full."""
        head, dot, rest = name.partition(".")
        name = self._language.receivers.get(head, head) + dot + rest
        is_full = written.lstrip("?").startswith(("\\", "::")) and self._language.resolver.platform
        return f"{ROOT}.{name}" if is_full and name else name

    def _through_field(self, head: str, holder: Definition | None, rest: str) -> str:
        """`self.store.save` is `Store.save`, if the class says what its `store` is."""
        field, dot, member = rest.partition(".")
        declared = holder.locals.get(field) if holder and dot else None
        return f"{declared}.{member}" if declared else f"{head}.{rest}"

    def _class_around(self, owner: int) -> Definition | None:
        for one in self._definitions.outward(owner):
            if one.receiver or one.kind == PartKind.CLASS:
                return self._classes.get(one.receiver) if one.receiver else one
        return None

    def _declared(self, name: str, owner: int) -> str | None:
        """The type of the variable of this name: '' if it is not written, None for no variable."""
        while owner != TOP_LEVEL:
            one = self._definitions[owner]
            if name in one.locals and (
                one.kind != PartKind.CLASS or self._language.resolver.has_implied_self
            ):
                return one.locals[name]
            owner = one.parent
        return None
