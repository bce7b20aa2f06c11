"""C and C++. A header could be either, and the C++ grammar reads both."""

from domain.maps.facts import SELF
from infrastructure.languages import Language
from infrastructure.languages.by_name import ByName, included
from infrastructure.languages.c_macros import without_macros

LANGUAGES = (
    Language(
        name="c",
        extensions=(".c",),
        grammar="tree_sitter_c:language",
        queries=("c.scm",),
        imports=included,
        resolver=ByName,
        code=without_macros,
    ),
    Language(
        name="c",
        extensions=(".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"),
        grammar="tree_sitter_cpp:language",
        queries=("c.scm", "cpp.scm"),
        imports=included,
        resolver=ByName,
        code=without_macros,
        receivers={"this": SELF},
    ),
)
