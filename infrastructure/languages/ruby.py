"""Ruby."""

from domain.maps.facts import SELF
from domain.text.interpreters import INTERPRETERS
from infrastructure.languages import Language
from infrastructure.languages.by_name import ByName, included


class RubyResolver(ByName):
    suffix = ".rb"


LANGUAGES = (
    Language(
        name="ruby",
        extensions=(".rb", ".rake"),
        grammar="tree_sitter_ruby:language",
        queries=("ruby.scm",),
        imports=included,
        resolver=RubyResolver,
        receivers={"self": SELF},
        comment=("#",),
        interpreters=INTERPRETERS[".rb"],
    ),
)
