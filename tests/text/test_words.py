import pytest

from domain.maps.passages import passages
from domain.text.words import terms


@pytest.mark.parametrize("spelling", ["rotateToken", "rotate_token", "RotateToken", "ROTATE_TOKEN"])
def test_an_identifier_gives_its_words_and_itself(spelling):
    assert terms(spelling) == ["rotat", "token", "rotatetoken"]


def test_accents_and_stop_words_do_not_count():
    assert terms("the Café") == terms("cafe") == terms("cafe\u0301")


def test_cjk_words_are_found_inside_a_sentence():
    assert set(terms("令牌")) < set(terms("我们轮换访问令牌"))


def test_prose_is_cut_at_headings_but_not_inside_code():
    lines = ["# One", "```", "# comment", "```", "", "Two", "~~~", "text", "## Three ##"]

    found = [(part.name, part.lines) for part in passages(lines, (1, len(lines)), prose=True)]

    assert found == [("One", (1, 4)), ("Two", (6, 8)), ("Three", (9, 9))]
