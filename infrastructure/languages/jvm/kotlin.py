"""Kotlin."""

from domain.maps.facts import SELF, SUPER
from infrastructure.languages import Language
from infrastructure.languages.jvm.java import JvmResolver, imports
from infrastructure.languages.jvm.kotlin_rewording import for_the_grammar, without_unreadable_blocks

LANGUAGES = (
    Language(
        name="kotlin",
        extensions=(".kt", ".kts"),
        interpreters=("kotlin", "kscript"),
        grammar="tree_sitter_kotlin:language",
        queries=("jvm/kotlin.scm",),
        imports=imports,
        resolver=JvmResolver,
        receivers={"this": SELF, "super": SUPER},
        code=for_the_grammar,
        salvage=without_unreadable_blocks,
        test_mark=r"@(Parameterized|Repeated)?Test\b",
    ),
)
