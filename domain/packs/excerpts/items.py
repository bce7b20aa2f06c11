"""Making an item of each stretch of spans: a whole symbol, or an excerpt of one."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import asdict, replace

from domain.maps.facts import Lines
from domain.packs import weights as w
from domain.packs.candidate import Candidate, Subject, cite_symbol
from domain.packs.corpus import Corpus, Floats, Shape
from domain.packs.excerpts.sheet import Sheet
from domain.packs.scoring import scored


class Shown(NamedTuple):
    item: Candidate
    stands_for: tuple[str, ...]
    """The citations of the candidates that it shows, whole or in part."""


def made_of(
    corpus: Corpus,
    sheet: Sheet,
    stretches: Iterable[range],
    ranked: Mapping[int, Candidate],
    shares: Floats,
) -> list[Shown]:
    """An item has the score of the best candidate in it, or else trails the best in its file."""
    file_scores = {
        corpus.nodes.file.item(node): one.score for node, one in reversed([*ranked.items()])
    }
    shown, cited = [], set()
    for stretch in stretches:
        owners = set(sheet.owner[stretch.start : stretch.stop].tolist())
        node = min(owners) if len(owners) == 1 else sheet.host.item(stretch[0])
        lines = sheet.first.item(stretch[0]), sheet.last.item(stretch[-1])
        subject = _subject(corpus, node, lines)
        if subject.citation in cited or lines[1] < corpus.nodes.first_line.item(node):
            subject = replace(subject, citation=cite(subject, lines[0]))
        cited.add(subject.citation)
        if members := [ranked[one] for one in sorted({node, *owners}) if one in ranked]:
            item = replace(max(members, key=lambda one: one.score), **asdict(subject))
        else:
            share = min(max(math.fsum(shares[stretch]), w.LEAST_SHARE), 1)
            best = file_scores.get(corpus.nodes.file.item(node), 0)
            item = scored(subject, {w.IN_LIKELY_FILE: best, w.UNLIKELY_LINES: 1 - math.log(share)})
        shown.append(Shown(replace(item, form="source"), tuple(one.citation for one in members)))
    return shown


def cite(subject: Subject, line: int) -> str:
    return cite_symbol(subject.repository or "", subject.path or "", line)


def _subject(corpus: Corpus, node: int, lines: Lines) -> Subject:
    """The comment above a symbol counts as part of it, where any of that comment is shown."""
    nodes, subject = corpus.nodes, corpus.describe(node, lines)
    whole = min(nodes.first_line.item(node), lines[0]), nodes.last_line.item(node)
    if nodes.shape.item(node) == Shape.FILE:
        whole = (1, corpus.spans(node).last.item(-1)) if subject.cell is UNSET else lines
        return replace(subject, citation=cite(subject, lines[0]), kind="passage", within=whole)
    return subject if lines == whole else replace(subject, within=whole)
