"""The steps of adding a language that lie outside its own module."""

import pytest

from domain.text.paths import Purpose, purpose_of
from infrastructure.languages import languages
from tests.support import ROOT

each_language = pytest.mark.parametrize("language", languages(), ids=lambda one: one.extensions[0])


@each_language
def test_a_languages_files_count_as_code(language):
    assert purpose_of(f"src/main{language.extensions[0]}") == Purpose.SOURCE


@each_language
@pytest.mark.parametrize("listing", ["pyproject.toml", "constraints.txt"])
def test_a_languages_grammar_is_a_dependency(language, listing):
    wheel = language.grammar.partition(":")[0].replace("_", "-")

    text = (ROOT / listing).read_text("utf-8").replace("_", "-")
    assert f"{wheel}>=" in text or f"{wheel}==" in text
