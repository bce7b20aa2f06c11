"""Which lines of a text are new, and where lines were removed."""

import random

import pytest

from domain.text.differences import MOST_ALIGNED_LINES, Difference, difference


@pytest.mark.parametrize("size", [60, 5 * MOST_ALIGNED_LINES])
@pytest.mark.parametrize("seed", range(5))
def test_every_edit_is_found_at_its_line_in_short_and_long_texts(size, seed):
    chance = random.Random(seed)
    old = [f"line {number}" for number in range(size)]
    new, lines, gaps = [], [], []
    for number, line in enumerate(old):
        edit = chance.choice(["alter", "insert", "remove"]) if number % 7 == 3 else None
        if edit == "remove":
            gaps.append(len(new) + 1)
        elif edit:
            lines.append((len(new) + 1, len(new) + 1))
        new += {"alter": ["new"], "insert": ["new", line], "remove": [], None: [line]}[edit]

    assert difference("\n".join(old), "\n".join(new)) == Difference(tuple(lines), tuple(gaps))


def test_a_long_text_with_every_other_line_altered_is_compared():
    old = [f"line {number}" for number in range(100_000)]
    new = [line + "!" * (number % 2) for number, line in enumerate(old)]

    assert len(difference("\n".join(old), "\n".join(new)).lines) == 50_000
