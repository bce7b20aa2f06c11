"""Spring MVC, in Java and Kotlin."""

import re
from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments
from infrastructure.languages import ancestors, line_of

_QUERIES = {"java": "jvm/spring.scm", "kotlin": "jvm/spring_kotlin.scm"}
_FUNCTIONS = ("method_declaration", "function_declaration")
_TEMPLATE = re.compile(r"(?<!\\)\$(\w+)")


def read(source: Source) -> Iterator[Route]:
    prefixes, end_of_class = [""], 0
    for match in source.matches(_QUERIES[source.facts.language]):
        # Kotlin's grammar may take an annotated class for an expression, or for an error.
        target = next(one for one in ancestors(match["annotation"]) if one.type != "modifiers")
        verb = source.written(match["verb"]).removesuffix("Mapping").upper()
        given = Arguments(source, match.get("arguments"))
        if verb == "REQUEST" and target.type not in _FUNCTIONS:
            prefixes, end_of_class = _paths(given), target.end_byte
        elif verb in (*METHODS, "REQUEST") and target.type in (*_FUNCTIONS, "ERROR"):
            listed = re.findall("|".join(METHODS), f"{verb} {source.written(given.get('method'))}")
            for prefix in prefixes if target.end_byte <= end_of_class else [""]:
                for path in _paths(given):
                    for method in listed or [ANY_METHOD]:
                        yield Route(line_of(match["verb"]), method, f"{prefix}/{path}")


def _paths(given: Arguments) -> list[str]:
    listed = [path for place in range(len(given.positional)) for path in given.strings(place)]
    written = listed or given.strings("value", "path") or [""]
    return [_TEMPLATE.sub(r"${\1}", path).replace("\\$", "$") for path in written]


FRAMEWORKS = (Framework(read, list(_QUERIES), signs=["Controller"]),)
