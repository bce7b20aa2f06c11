import re

from domain.text.secrets import mask
from tests.support import ROOT

PAGE = (ROOT / "docs" / "masking.md").read_text("utf-8")


def test_what_the_manual_shows_masked_is_masked_so():
    examples = dict(re.findall(r"\| `([^`]+)` \| `([^`]+)` \|$", PAGE, re.MULTILINE))

    assert len(examples) > 5
    assert {written: mask(written) for written in examples} == examples


def test_what_the_manual_shows_as_kept_is_kept():
    table = PAGE.partition("## What is left")[2].partition("##")[0]
    examples = re.findall(r"\| `([^`]+)` \|$", table, re.MULTILINE)

    assert len(examples) > 5
    assert [mask(written) for written in examples] == examples
