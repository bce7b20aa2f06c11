"""NestJS."""

from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, SHARED, Clue, Prefix, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments
from infrastructure.languages import line_of

_APPLICATION = f"{SHARED}nest"


def read(source: Source) -> Iterator[Clue]:
    """A route belongs to the last controller before it."""
    prefixes: list[str] = []
    for match in source.matches("javascript/nest.scm"):
        verb, given = source.written(match["verb"]), Arguments(source, match["arguments"])
        if verb == "setGlobalPrefix":
            yield Prefix(line_of(match["verb"]), _APPLICATION, given.string(0) or "")
        elif verb == "Controller":
            prefixes = given.strings(0) or Arguments(source, given.get(0)).strings("path") or [""]
        elif verb.upper() in (*METHODS, "ALL"):
            # The grammar puts a method's decorators before it, and not inside it.
            target = match["decorator"]
            while target.type in ("decorator", "comment") and target.next_named_sibling:
                target = target.next_named_sibling
            method = ANY_METHOD if verb == "All" else verb.upper()
            for prefix in prefixes:
                for path in given.strings(0) or [""]:
                    yield Route(
                        line=line_of(target),
                        method=method,
                        path=f"{prefix}/{path}",
                        router=_APPLICATION,
                    )


FRAMEWORKS = (Framework(read, ["javascript"], signs=["@Controller", "setGlobalPrefix"]),)
