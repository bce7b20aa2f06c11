"""The signals that depend on what sort of thing a part is, and not on its text."""

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Bools, Corpus, Floats, Ints, Nodes, Shape
from domain.packs.exact import saturate
from domain.packs.scoring import Signals
from domain.packs.task import Task
from domain.text import words
from domain.text.paths import Purpose

_ABOUT_TESTS = frozenset(words.terms("test spec flaky coverage"))
_ABOUT_PROSE = frozenset(words.terms("docs documentation readme changelog guide tutorial typo"))


def of(corpus: Corpus, parts: Ints, task: Task, is_named: Bools) -> Signals:
    nodes = corpus.nodes
    file = corpus.files.searchsorted(nodes.file[parts])
    uses, folder, tree = (column[file] for column in corpus.standing)
    shape, purpose = nodes.shape[parts], nodes.purpose[parts]
    lines = nodes.last_line[parts] - nodes.first_line[parts]
    length = saturate(lines, half=w.HALF_PART_LINES)
    in_tests, in_prose = (
        (purpose == Purpose.TEST.value) | (shape == Shape.TEST.value),
        purpose == Purpose.PROSE.value,
    )
    marks = {
        w.LENGTH: length * (shape == Shape.FUNCTION.value),
        w.EXTENT: length * (shape != Shape.FUNCTION.value),
        w.IS_TRIVIAL: (lines < w.TRIVIAL_LINES) & (shape != Shape.PASSAGE.value) & ~is_named,
        w.FILE_LENGTH: saturate(nodes.last_line[nodes.file[parts]], half=w.HALF_FILE_LINES),
        w.SELDOM_USED: (1 - saturate(uses, half=w.HALF_USES)) * (purpose == Purpose.SOURCE.value),
        w.IN_SMALL_FOLDER: (1 - np.sqrt(folder)) * (purpose == Purpose.SOURCE.value),
        w.IN_SMALL_TREE: (1 - np.sqrt(tree)) * (purpose == Purpose.SOURCE.value),
        w.IN_TESTS: in_tests,
        w.IN_PROSE: in_prose,
        w.IN_SAMPLES: purpose == Purpose.SAMPLE.value,
        w.IN_DATA: purpose == Purpose.DATA.value,
        w.IN_OTHER: purpose == Purpose.OTHER.value,
        w.TESTS_WANTED: in_tests & (not _ABOUT_TESTS.isdisjoint(task.title)),
        w.PROSE_WANTED: in_prose & (not _ABOUT_PROSE.isdisjoint(task.title)),
    }
    return {signal: values.astype(float) for signal, values in marks.items()}


def copied(nodes: Nodes, parts: Ints, matches: Floats) -> Floats:
    """For each part, the share of its file's parts that a much smaller file has too.

    Two parts of one length that match the task to the last digit are taken to be the same.
    """
    lines, file = nodes.last_line[parts] - nodes.first_line[parts], nodes.file[parts]
    counts = (
        (lines >= w.TRIVIAL_LINES) & (matches > 0) & (nodes.purpose[parts] == Purpose.SOURCE.value)
    )
    _, same = np.unique(counts * (2 * lines + matches), return_inverse=True)
    shortest = np.full(len(parts), np.inf)
    np.minimum.at(shortest, same, nodes.last_line[file].astype(float))
    is_copy = counts & (nodes.last_line[file] >= w.BUNDLE_TIMES * shortest[same])
    _, at = np.unique(file, return_inverse=True)
    return (np.bincount(at, is_copy) / (np.bincount(at, counts) + w.FEW_PARTS))[at]
