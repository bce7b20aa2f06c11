import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from domain.knowledge.strong_match import is_pointed_at, is_strong
from domain.packs import weights as w
from domain.packs.candidate import Subject
from domain.packs.scoring import scored

SUBJECT = Subject(
    citation="K1", kind="function", repository="shop", path="auth/tokens.py", name="rotate"
)
SIGNALS = [one for one in vars(w).values() if isinstance(one, w.Signal)]
VALUES = st.sampled_from([0.2, 1 / 3, 0.45, 0.5, 0.71, 1.0])


@pytest.mark.parametrize(
    ("values", "is_pointed"),
    [
        ({w.IN_TRACE: 0.5, w.FILE_TEXT: 1}, True),
        ({w.IN_TRACE: 0.4, w.FILE_TEXT: 1}, False),
        ({w.IN_TRACE: 0.4, w.FILE_TEXT: 0.2, w.LENGTH: 1}, True),
        ({w.PATH_IN_TITLE: 0.4, w.PATH_MENTIONED: 0.4, w.FILE_TEXT: 0.5}, True),
        ({w.FILE_TEXT: 1, w.MEANING: 1}, False),
    ],
)
def test_an_item_is_pointed_at_by_a_sure_mention_or_one_that_is_its_best_evidence(
    values, is_pointed
):
    item = replace(scored(SUBJECT, values), reason="worded in some other way")

    assert is_strong([item], "why does this fail", is_reranked=False) == is_pointed
    assert not is_strong([item], "why does this fail", is_reranked=True)


@given(st.dictionaries(st.sampled_from(SIGNALS), VALUES, max_size=12), VALUES)
def test_an_item_is_pointed_at_just_when_its_reason_tells_the_reader_so(values, text):
    item = scored(SUBJECT, {**values, w.TEXT: text})

    assert is_pointed_at(item) == (item.reason in {one.reason for one in w.EXACT})


def test_only_a_leading_item_makes_a_match_strong():
    other = scored(replace(SUBJECT, path="billing.py", name="total"), {w.TEXT: 1})
    named = scored(SUBJECT, {w.TEXT: 1})

    assert is_strong([other, other, named], "rotate tokens", is_reranked=True)
    assert not is_strong([other, other, other, named], "rotate tokens", is_reranked=False)
