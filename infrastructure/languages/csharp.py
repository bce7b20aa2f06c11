"""C#. A namespace says nothing of where its files are, so `using` is not followed."""

from domain.maps.facts import SELF, SUPER
from infrastructure.languages import Language
from infrastructure.languages.by_name import ByName, included

LANGUAGES = (
    Language(
        name="csharp",
        extensions=(".cs",),
        grammar="tree_sitter_c_sharp:language",
        queries=("csharp.scm",),
        imports=included,
        resolver=ByName,
        receivers={"this": SELF, "base": SUPER},
        test_mark=r"\[(Fact|Theory|Test|TestCase|TestMethod)\b",
    ),
)
