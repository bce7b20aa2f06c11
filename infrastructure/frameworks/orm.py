"""Telling which models a function reads and writes, from the names that it uses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from domain.maps.clues import Access, Table
from domain.maps.facts import Part, Reference
from infrastructure.frameworks import Source

_CLASS = re.compile(r"(?:[a-z_]\w*\.)*[A-Z]\w*")


class Verb(NamedTuple):
    pattern: str
    """For a whole dotted name. Its group `model`, if it has one, says what is acted on."""
    writes: bool = False
    same_line: bool = False
    """The verb is too common to count unless a model is named on its line."""


def accesses(verbs: Sequence[Verb]) -> Callable[[Source], Iterator[Access]]:
    """A verb acts on the classes named on its line, or else possibly on any in its function."""
    compiled = [(re.compile(verb.pattern), verb) for verb in verbs]

    def within(references: Sequence[Reference]) -> Iterator[Access]:
        classes: dict[int, list[str]] = {}
        for one in references:
            if named := _CLASS.match(one.name):
                classes.setdefault(one.line, []).append(named[0])
        loose: dict[bool, int] = {}
        for one in references:
            found = ((m, verb) for pattern, verb in compiled if (m := pattern.fullmatch(one.name)))
            if not (first := next(found, None)):
                continue
            match, verb = first
            own = match.groupdict().get("model")
            beside = [name for name in classes.get(one.line, ()) if not one.name.startswith(name)]
            for model in [own] if own else beside:
                yield Access(line=one.line, writes=verb.writes, certain=True, model=model)
            if not (own or beside or verb.same_line):
                loose.setdefault(verb.writes, one.line)
        for writes, line in loose.items():
            for names in classes.values():
                yield from (
                    Access(line=line, writes=writes, certain=False, model=model) for model in names
                )

    def read(source: Source) -> Iterator[Access]:
        by_part = defaultdict(list)
        for reference in source.facts.references:
            by_part[reference.part].append(reference)
        for references in by_part.values():
            yield from within(references)

    return read


def table_of(model: Part, name: str) -> Table:
    first, last = model.lines
    return Table(line=first, name=name, last_line=last, model=model.name)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
