"""How likely each span is to hold a line that must change, if its file must."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Floats, Shape
from domain.packs.exact import exp, greatest, saturate, total
from domain.packs.excerpts.hits import copied, hits_in
from domain.packs.excerpts.layout import Kind
from domain.packs.excerpts.sheet import Sheet
from domain.packs.models import Features, Network
from domain.packs.ranking import Ranking
from domain.packs.signals.measure import Measures
from domain.packs.task import Task
from domain.text import words

_OF_OWNER = (
    *(w.TITLE, w.TEXT, w.RARE, w.NAME_TITLE, w.NAME_WORDS, w.MEANING, w.NAMED, w.NAMED_IN_TITLE),
    *(w.QUALIFIED, w.OWNER_NAMED, w.IN_TRACE, w.QUOTED, w.CALLED, w.USES_NAMED, w.USED_BY_NAMED),
    *(w.NEAR, w.CROWDING),
)


def shares(network: Network, sheet: Sheet, measured: Features) -> Floats:
    """Those of one file add up to 1."""
    scores = network(measured)
    odds = exp(scores - np.maximum.reduceat(scores, sheet.starts)[sheet.file])
    return odds / total(sheet.file, odds, len(sheet.files))[sheet.file]


def features(
    corpus: Corpus, task: Task, ranking: Ranking, sheet: Sheet, chances: Floats
) -> Features:
    """`chances` has, for each span, the chance that its file must change."""
    leading = [one.name.rpartition(".")[2] for one in islice(ranking.matched.values(), w.ECHOED)]
    return {
        **_shape(corpus, sheet),
        **_owners(ranking.measures, sheet),
        **_matches(task, ranking.measures, sheet, leading),
        "file_chance": np.sqrt(chances),
        "brevity": np.full(len(chances), task.brevity),
    }


def _shape(corpus: Corpus, sheet: Sheet) -> Features:
    nodes, owner = corpus.nodes, sheet.owner
    shape, start, end = nodes.shape[owner], nodes.first_line[owner], nodes.last_line[owner]
    file_lines = nodes.last_line[sheet.files][sheet.file]
    kinds = np.concatenate([one.kinds for one in sheet.spans], axis=1)
    imports = kinds[Kind.IMPORT]
    return {
        **{f"share_{kind.name.lower()}": kinds[kind] for kind in Kind if kind},
        "lines": saturate(sheet.last - sheet.first + 1, half=5),
        "bytes": saturate(sheet.stop_byte - sheet.start_byte, half=200),
        "indent": saturate(np.concatenate([one.indent for one in sheet.spans]), half=8),
        "is_function": shape == Shape.FUNCTION.value,
        "is_class": shape == Shape.CLASS.value,
        "is_type": shape == Shape.TYPE.value,
        "is_variable": shape == Shape.VARIABLE.value,
        "is_test": shape == Shape.TEST.value,
        "is_top_level": shape == Shape.FILE.value,
        "is_nested": nodes.shape[nodes.parent[owner]] == Shape.FUNCTION.value,
        "is_above": sheet.last < start,
        "is_opening": sheet.first == start,
        "is_ending": sheet.last == end,
        "is_last_import": (imports > 0) & (sheet.shifted(imports, -1) == 0),
        "after_comment": sheet.shifted(kinds[Kind.COMMENT], 1),
        "owner_lines": saturate(end - start, half=30),
        "in_owner": np.maximum(sheet.first - start, 0) / (end - start + 1),
        "from_owner_start": saturate(np.maximum(sheet.first - start, 0), half=15),
        "in_file": sheet.first / file_lines,
        "from_file_start": saturate(sheet.first, half=30),
        "from_file_end": saturate(file_lines - sheet.last, half=10),
        "file_lines": saturate(file_lines, half=w.HALF_FILE_LINES),
    }


def _owners(measures: Measures, sheet: Sheet) -> Features:
    row = np.minimum(measures.nodes.searchsorted(sheet.owner), len(measures.nodes) - 1)
    is_scored = measures.nodes[row] == sheet.owner
    leads = is_scored * (1 - saturate(measures.signals[w.BEHIND][row], half=0.5))
    return {
        **{f"owner_{one.name}": measures.signals[one][row] * is_scored for one in _OF_OWNER},
        "owner_scored": is_scored,
        "owner_leads": leads,
        "near_leader": sheet.around(leads),
    }


def _matches(task: Task, measures: Measures, sheet: Sheet, leading: Sequence[str]) -> Features:
    """Each way of matching is measured in the span, around it, and in the whole of its owner.

    `leading` are the names of the best symbols, whose users may have to change with them.
    """
    terms, size = measures.terms, len(sheet.file)
    code = [name for name, worth in task.names.items() if worth >= 1 and "." not in name][
        : w.TERMS_WEIGHED
    ]
    worths = {
        "text": terms,
        "title": {term: terms.get(term, 0) for term in task.title},
        "name": {term: 1.0 for name in code for term in words.terms_of(name)[-1:]},
        "echo": {
            term: 1 / place
            for place, name in reversed([*enumerate(leading, 1)])
            for term in words.terms_of(name)[-1:]
        },
    }
    hits = hits_in(sheet, dict.fromkeys(chain.from_iterable(worths.values())))
    _, owner = np.unique(sheet.owner, return_inverse=True)
    found = {"copied": (quoted := copied(sheet, task.lines)), "copied_around": sheet.around(quoted)}
    for way, worth in worths.items():
        relative = sheet.relative(own := hits.summed(worth, size))
        found |= {
            way: relative,
            f"{way}_amount": saturate(own, half=0.5),
            f"{way}_before": sheet.shifted(relative, 1),
            f"{way}_after": sheet.shifted(relative, -1),
            f"{way}_around": sheet.around(relative),
            f"{way}_in_owner": greatest(owner, relative, size)[owner],
        }
    return found
