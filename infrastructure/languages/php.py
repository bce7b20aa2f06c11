"""PHP."""

from domain.maps.facts import SELF, SUPER
from infrastructure.languages import Language
from infrastructure.languages.by_name import ByName, included

LANGUAGES = (
    Language(
        name="php",
        extensions=(".php",),
        grammar="tree_sitter_php:language_php",
        queries=("php.scm",),
        imports=included,
        resolver=ByName,
        receivers={"$this": SELF, "self": SELF, "static": SELF, "parent": SUPER},
        comment=("//", "/*", "*", "#"),
    ),
)
