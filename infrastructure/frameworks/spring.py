"""Spring MVC."""

import re
from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments
from infrastructure.languages import line_of


def read(source: Source) -> Iterator[Route]:
    prefixes, end_of_class = [""], 0
    for match in source.matches("spring.scm"):
        target, given = match["target"], Arguments(source, match.get("arguments"))
        verb = source.written(match["verb"]).removesuffix("Mapping").upper()
        paths = given.strings(0, "value", "path") or [""]
        if target.type != "method_declaration":
            prefixes, end_of_class = paths, target.end_byte
        elif verb in (*METHODS, "REQUEST"):
            listed = re.findall("|".join(METHODS), f"{verb} {source.written(given.get('method'))}")
            for prefix in prefixes if target.end_byte <= end_of_class else [""]:
                for path in paths:
                    for method in listed or [ANY_METHOD]:
                        yield Route(line_of(match["verb"]), method, f"{prefix}/{path}")


FRAMEWORKS = (Framework(read, ["java"], signs=["Controller"]),)
