import re

from domain.events import EVENT_TYPES
from domain.limits import Limits, setting_of
from tests.support import ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")


def test_every_limit_is_documented_with_its_default():
    for name in Limits.__struct_fields__:
        assert f"| `{setting_of(name)}` | {getattr(Limits(), name):,} |" in REFERENCE


def test_every_type_of_event_is_documented():
    rows = re.findall(r"^\| (`.*) \| (`.*) \|$", REFERENCE.partition("## Events")[2], re.MULTILINE)
    listed = [[re.findall(r"\w+", cell) for cell in row] for row in rows]
    documented = {
        f"{start}.{end}.v1" for starts, ends in listed for start in starts for end in ends
    }

    assert documented == {event.type() for event in EVENT_TYPES}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for file, heading in re.findall(r"\]\(([\w/.]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            text = (page.parent / file).read_text("utf-8", "replace")
            assert not heading or re.search(f"(?im)^#+ {heading.replace('-', '.')}$", text), heading
    assert all(f"(docs/{page.name})" in PAGES[0].read_text("utf-8") for page in PAGES[1:])
