"""A task that is only a name asks where that is defined, and where it is used."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Field
from domain.packs.leaders.leader import NO_PART, Leader, in_turn, owners_of_lines
from domain.text import words
from domain.text.paths import Purpose

_MOST_USES = {Purpose.SOURCE: 12, Purpose.OTHER: 8, Purpose.TEST: 2, Purpose.PROSE: 1}


def leaders(corpus: Corpus, name: str) -> list[Leader]:
    """It goes by the text, since templates, environments and configuration have no edges."""
    if not (terms := words.terms_of(name)):
        return []
    nodes = corpus.nodes
    _, named = corpus.holders(Field.EXACT_NAME, [name])
    defined = sorted(named.tolist(), key=lambda node: (nodes.purpose[node], -corpus.degrees[node]))
    found = [
        Leader(node, w.DEFINES_NAME, (nodes.first_line.item(node),))
        for node in defined[: w.MOST_DEFINITIONS]
    ]
    # A template or a configuration file often has the same words in another style.
    spelled = re.compile(rf"(?<!\w){'[_-]?'.join(words.words_of(name))}(?!\w)", re.IGNORECASE)
    files = np.unique(corpus.holders(Field.FILE_TEXT, terms[-1:])[1])
    for purpose, count in _MOST_USES.items():
        some = files[nodes.purpose[files] == purpose][: w.FILES_READ_FOR_NAME].tolist()
        uses = in_turn(list(_uses(corpus, file, spelled)) for file in some)
        found += islice((one for one in uses if one.node not in defined), count)
    return found


def _uses(corpus: Corpus, file: int, spelled: re.Pattern[str]) -> Iterator[Leader]:
    """The parts of a file that spell the name, but for its imports."""
    owners = owners_of_lines(corpus.nodes, file)
    lines: dict[int, list[int]] = {}
    for number, line in enumerate(corpus.text_of(file), 1):
        if spelled.search(line):
            lines.setdefault(owners.item(min(number, len(owners) - 1)), []).append(number)
    lines.pop(NO_PART, None)
    for part, own in lines.items():
        yield Leader(part, w.USES_NAME, tuple(own[: w.LINES_OF_USE]))
