"""A task that is only a name asks where that is defined, and where it is used.

It goes by the text, since templates, environments and local variables have no edges.
"""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Field, Ints
from domain.packs.leaders.leader import NO_PART, Leader, in_turn, owners_of_lines
from domain.text import words
from domain.text.paths import Purpose

_MOST_USES = {Purpose.SOURCE: 12, Purpose.OTHER: 8, Purpose.TEST: 2, Purpose.PROSE: 1}


def leaders(corpus: Corpus, name: str) -> list[Leader]:
    """Among the uses of each purpose, files that spell the name exactly come first."""
    nodes, files = corpus.nodes, _files_with(corpus, name)
    _, named = corpus.holders(Field.EXACT_NAME, [name] if name else [])
    defined = sorted(named.tolist(), key=lambda node: (nodes.purpose[node], -corpus.degrees[node]))
    found = [
        Leader(node, w.DEFINES_NAME, (nodes.first_line.item(node),))
        for node in defined[: w.MOST_DEFINITIONS]
    ]
    spelled = re.compile(_in_any_style(name), re.IGNORECASE)
    for purpose, count in _MOST_USES.items():
        some = files[nodes.purpose[files] == purpose][: w.FILES_READ_FOR_NAME].tolist()
        some.sort(key=lambda file: not any(name in line for line in corpus.text_of(file)))
        uses = in_turn(list(_parts(corpus, file, spelled, w.USES_NAME)) for file in some)
        found += islice((one for one in uses if one.node not in defined), count)
    return found


def assignments(corpus: Corpus, name: str) -> list[Leader]:
    """The code that gives a name its value and does not just pass one on, if there is little."""
    files, spelled = _files_with(corpus, name), _in_any_style(name)
    files = files[corpus.nodes.purpose[files] == Purpose.SOURCE][: w.FILES_READ_FOR_VALUE]
    assigns = re.compile(rf"{spelled}(?:: [^=,(]{{1,60}})? :?= (?!.*{spelled}).*\(", re.IGNORECASE)
    found = [one for file in files.tolist() for one in _parts(corpus, file, assigns, w.SETS_NAME)]
    return found if len(found) <= w.MOST_DEFINITIONS else []


def _files_with(corpus: Corpus, name: str) -> Ints:
    return np.unique(corpus.holders(Field.FILE_TEXT, words.terms_of(name)[-1:])[1])


def _in_any_style(name: str) -> str:
    """A template or a configuration file often has the same words in another style."""
    return rf"(?<!\w){'[_-]?'.join(words.words_of(name))}(?!\w)"


def _parts(
    corpus: Corpus, file: int, pattern: re.Pattern[str], signal: w.Signal
) -> Iterator[Leader]:
    """The parts of a file with a line that matches, but for its imports."""
    owners = owners_of_lines(corpus.nodes, file)
    lines: dict[int, list[int]] = {}
    for number, line in enumerate(corpus.text_of(file), 1):
        if pattern.search(line):
            lines.setdefault(owners.item(min(number, len(owners) - 1)), []).append(number)
    lines.pop(NO_PART, None)
    for part, own in lines.items():
        yield Leader(part, signal, tuple(own[: w.LINES_OF_USE]))
