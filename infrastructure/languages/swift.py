"""Swift. An import names a module and no file, so every name is matched across the repository."""

from msgspec.structs import replace

from domain.maps.facts import SELF, SUPER, Facts
from domain.text.interpreters import INTERPRETERS
from infrastructure.languages import Language
from infrastructure.languages.by_name import ByName, included

_STANDARD = frozenset(
    [
        "Error",
        "Result",
        "Optional",
        "String",
        "Int",
        "Bool",
        "Array",
        "Set",
        "Dictionary",
        "Range",
        "Task",
        "Data",
        "Date",
        "URL",
        "Element",
        "Index",
        "Iterator",
        "Key",
        "Value",
        "ID",
        "RawValue",
        "Output",
        "Failure",
        "CodingKeys",
        "Body",
        "Content",
        "State",
        "Text",
        "Image",
        "Color",
    ]
)


def amend(path: str, text: str, facts: Facts) -> Facts:
    """Many types nest an `Error` of their own. In another file, `Error` means none of them."""
    foreign = _STANDARD - {part.name for part in facts.parts}
    return replace(facts, references=tuple(r for r in facts.references if r.name not in foreign))


LANGUAGES = (
    Language(
        name="swift",
        extensions=(".swift",),
        grammar="tree_sitter_swift:language",
        queries=("swift.scm",),
        imports=included,
        resolver=ByName,
        receivers={"self": SELF, "Self": SELF, "super": SUPER},
        test_mark=r"(@\w+ +)*@Test\b",
        interpreters=INTERPRETERS[".swift"],
        amend=amend,
    ),
)
