from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.knowledge.page import slug
from domain.maps.passages import passages
from domain.packs.task import read_task
from domain.text.words import placed_tokens, says_something, stem, terms, words
from tests.support import ROOT


@pytest.mark.parametrize("spelling", ["rotateToken", "rotate_token", "RotateToken", "ROTATE_TOKEN"])
def test_an_identifier_gives_its_words_and_itself(spelling):
    assert terms(spelling) == ["rotat", "token", "rotatetoken"]


def test_accents_and_stop_words_do_not_count():
    assert terms("the Café") == terms("cafe") == terms("cafe\u0301")


def test_hindi_and_thai_have_stop_words_too():
    assert terms("ब्राउज़र में क्या नहीं है") == terms("ब्राउज़र")
    assert terms("การสำรองของระบบ") == ["สำรอง", "ระบบ"]


def test_cjk_words_are_found_inside_a_sentence():
    assert set(terms("令牌")) < set(terms("我们轮换访问令牌"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("किताब का काम, कम", ["किताब", "काम", "कम"]),
        ("தமிழ் கோப்பு", ["தமிழ்", "கோப்பு"]),
        ("ร้านขายน้ำปิดแล้ว", ["ร้าน", "ขาย", "น้ำ", "ปิด", "แล้ว"]),
        ("ລະຫັດໃໝ່", ["ລະຫັດ", "ໃໝ່"]),
        ("ប្រព័ន្ធទិន្នន័យ", ["ប្រព័ន្ធ", "ទិន្នន័យ"]),
        ("အရန်စနစ်", ["အရန်", "စနစ်"]),
        ("ใช้Redisเก็บ", ["ใช้", "redi", "เก็บ"]),
        ("⚠\ufe0fwarn", ["warn"]),
    ],
)
def test_a_word_keeps_its_vowel_marks_and_is_told_from_its_neighbours(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("كَتَبَ", "كتب"),
        ("שָׁלוֹם", "שלום"),
        ("می\u200cخواهم", "میخواهم"),
        ("ज़रूरी", "जरूरी"),
        ("ﬁle", "file"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("caféBar", "cafe_bar"),
    ],
)
def test_what_people_type_or_leave_out_at_will_does_not_count(one, other):
    assert terms(one) == terms(other)


def test_a_soft_hyphen_gives_the_word_and_its_halves():
    assert terms("cross\xadborder") == ["crossbord", "cross", "border"]


@given(st.text("aZ_1 .=é\u0301ệガイ토큰क़ािน้ำสรอง\u200d\xa0"))
def test_composed_and_decomposed_text_give_the_same_terms_and_the_same_task(text):
    composed, apart = (normalize(form, text) for form in ("NFC", "NFD"))

    assert terms(composed) == terms(apart)
    assert read_task(composed, "") == read_task(apart, "")


@given(st.text("abZ_1 .\n") | st.text("aZ_1 .=é\u0301ệガイ토큰क़ािน้ำสรอง\u200d\xa0"))
def test_every_token_with_a_wanted_term_is_placed_as_the_text_spells_it(text):
    apart = normalize("NFD", text)
    placed = sorted(placed_tokens(apart, set(terms(text))))

    assert all(apart.startswith(token, at) for at, token in placed)
    assert [term for _, token in placed for term in terms(token)] == terms(text)
    assert not list(placed_tokens(apart, {"other"}))


def test_names_and_paths_keep_their_vowel_marks():
    task = read_task("Read docs/नीति.md and call भुगतान_करें()", "")

    assert ("docs/नीति.md", "नीति.md") in task.paths
    assert task.names["भुगतान_करें"] == 1
    assert [slug(name) for name in ("काम", "कीम", "My_Big  Café")] == ["काम", "कीम", "my-big-café"]


def test_prose_is_cut_at_headings_but_not_inside_code():
    lines = ["# One", "```", "# comment", "```", "", "Two", "~~~", "text", "## Three ##"]

    found = [(part.name, part.lines) for part in passages(lines, (1, len(lines)), prose=True)]

    assert found == [("One", (1, 4)), ("Two", (6, 8)), ("Three", (9, 9))]


def test_every_word_of_the_manual_has_the_stem_that_porters_rules_give():
    manual = " ".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    found = {word for word in words(manual) if word.isascii() and says_something(word)}

    assert len(found) > 1000
    assert {word: terms(word) for word in found} == {word: [stem(word)] for word in found}
