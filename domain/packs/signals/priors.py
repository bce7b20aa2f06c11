"""The signals that depend on what sort of thing a part is, and not on its text."""

from domain.packs import weights as w
from domain.packs.corpus import Bools, Ints, Nodes, Shape
from domain.packs.exact import saturate
from domain.packs.scoring import Signals
from domain.packs.task import Task
from domain.text import words
from domain.text.paths import Purpose

_ABOUT_TESTS = frozenset(words.terms("test spec flaky coverage"))
_ABOUT_PROSE = frozenset(words.terms("docs documentation readme changelog guide tutorial typo"))


def of(nodes: Nodes, parts: Ints, task: Task, is_named: Bools) -> Signals:
    shape, purpose = nodes.shape[parts], nodes.purpose[parts]
    lines = nodes.last_line[parts] - nodes.first_line[parts]
    length = saturate(lines, half=w.HALF_PART_LINES)
    in_tests, in_prose = (purpose == Purpose.TEST) | (shape == Shape.TEST), purpose == Purpose.PROSE
    marks = {
        w.LENGTH: length * (shape == Shape.FUNCTION),
        w.EXTENT: length * (shape != Shape.FUNCTION),
        w.IS_TRIVIAL: (lines < w.TRIVIAL_LINES) & (shape != Shape.PASSAGE) & ~is_named,
        w.IS_NESTED: nodes.shape[nodes.parent[parts]] == Shape.FUNCTION,
        w.FILE_LENGTH: saturate(nodes.last_line[nodes.file[parts]], half=w.HALF_FILE_LINES),
        w.IS_CLASS: shape == Shape.CLASS,
        w.IS_DECLARATION: (shape == Shape.TYPE) | (shape == Shape.VARIABLE),
        w.IS_PASSAGE: (shape == Shape.PASSAGE) & (purpose == Purpose.SOURCE),
        w.IN_TESTS: in_tests,
        w.IN_PROSE: in_prose,
        w.IN_SAMPLES: purpose == Purpose.SAMPLE,
        w.IN_DATA: purpose == Purpose.DATA,
        w.IN_OTHER: purpose == Purpose.OTHER,
        w.TESTS_WANTED: in_tests & (not _ABOUT_TESTS.isdisjoint(task.title)),
        w.PROSE_WANTED: in_prose & (not _ABOUT_PROSE.isdisjoint(task.title)),
    }
    return {signal: values.astype(float) for signal, values in marks.items()}
