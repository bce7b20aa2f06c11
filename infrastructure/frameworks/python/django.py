"""Django's URL patterns and models, and the routers of Django REST framework."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, Clue, Mount, Route, Table
from domain.maps.facts import PartKind
from domain.text.paths import stem_of
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, handler_of, name_of
from infrastructure.frameworks.orm import Verb, accesses, table_of
from infrastructure.languages import ancestors, line_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MODEL = re.compile(
    r"^ *class \w+\([^()]*\b(models\.Model|Abstract(Base)?User)\b"
    r"|^    (?!output_field)\w+ = models\.(\w+Field|ForeignKey)\(",
    re.MULTILINE,
)
_NO_TABLE = re.compile(r"\b(abstract|proxy) = True")
_TABLE = re.compile(r"""\bdb_table = ["'](\w+)""")
_VERBS = (
    Verb(r"(?P<model>.+)\.objects\.a?(\w*create|update|bulk_update)", writes=True),
    Verb(r"(?P<model>.+)\.objects(\..+)?"),
    Verb(r"(?:(?P<model>self|[A-Z]\w*)|.+)\.a?(save|delete)", writes=True),
    Verb(r"\?\.a?update", writes=True, same_line=True),
    Verb(r"get_(object|list)_or_404", same_line=True),
)


def routes(source: Source) -> Iterator[Clue]:
    for match in source.matches("python/django.scm"):
        router = name_of(source, match.get("router"))
        if "child" in match:
            child = name_of(source, match["child"]).removesuffix(".urls")
            if "url" in router:
                yield Mount(line=line_of(match["child"]), router=router, prefix="", child=child)
            continue
        line, given = line_of(match["verb"]), Arguments(source, match["arguments"])
        if (pattern := _pattern(given)) is None or (
            view := given.get(1, "view", "viewset")
        ) is None:
            continue
        if router:
            if "router" in router.lower():
                viewset = name_of(source, view)
                yield Mount(line=line, router=router, prefix=pattern, child=viewset)
                for path in (pattern, f"{pattern}/<pk>"):
                    yield Route(
                        line=line, method=ANY_METHOD, path=path, router=router, handler=viewset
                    )
            continue
        router, prefix = _position(source, match["arguments"])
        if name_of(source, view).rpartition(".")[2] == "include":
            yield from _included(source, view, line, router, f"{prefix}/{pattern}")
        elif name_of(source, view).endswith(".urls"):
            child = name_of(source, view).removesuffix(".urls")
            yield Mount(line=line, router=router, prefix=f"{prefix}/{pattern}", child=child)
        else:
            yield Route(
                line=line,
                method=ANY_METHOD,
                path=f"{prefix}/{pattern}",
                router=router,
                handler=handler_of(source, view),
            )


def actions(source: Source) -> Iterator[Route]:
    """The routes that a viewset adds, under wherever it is registered."""
    for match in source.matches("python/django_actions.scm"):
        given, name = Arguments(source, match["arguments"]), source.written(match["name"])
        item = "<pk>" if source.written(given.get("detail")) == "True" else ""
        path, viewset = f"{item}/{given.string('url_path') or name}", source.written(match["class"])
        yield Route(
            line=line_of(match["name"]),
            method=ANY_METHOD,
            path=path,
            router=viewset,
            only_if_mounted=True,
        )


def _pattern(given: Arguments) -> str | None:
    pattern = given.string(0, "route", "prefix")
    return pattern and re.sub(r"^\^|(/\?)?\$$|\\(?=[.-])", "", pattern)


def _position(source: Source, arguments: "Node") -> tuple[str, str]:
    """The list that a pattern is in, and the prefixes of the patterns that it is written inside."""
    prefix = ""
    for node in ancestors(arguments, most=24):
        if node.type.endswith("assignment"):
            return name_of(source, node.child_by_field_name("left")), prefix
        if node.type == "argument_list" and node.prev_sibling:
            owner, _, verb = source.written(node.prev_sibling).rpartition(".")
            if verb in ("append", "extend", "insert"):
                return owner, prefix
            if verb in ("path", "re_path", "url"):
                prefix = f"{_pattern(Arguments(source, node)) or ''}/{prefix}"
    return "", prefix


def _included(source: Source, call: "Node", line: int, router: str, prefix: str) -> Iterator[Mount]:
    target = Arguments(source, call.child_by_field_name("arguments")).get(0)
    if target and target.type == "tuple":
        target = Arguments(source, target).get(0)
    if target and target.type == "string":
        yield Mount(
            line=line,
            router=router,
            prefix=prefix,
            child="urlpatterns",
            module=source.written(target).strip("\"'"),
        )
    elif child := name_of(source, target):
        for spelling in (child.removesuffix(".urls"), f"{child}.urlpatterns"):
            yield Mount(line=line, router=router, prefix=prefix, child=spelling)


def models(source: Source) -> Iterator[Table]:
    folders = stem_of(source.path).split("/")
    end = max((at for at, name in enumerate(folders) if name == "models"), default=len(folders) - 1)
    for part in source.parts(PartKind.CLASS):
        if source.find(_MODEL, part.lines) and not source.find(_NO_TABLE, part.lines):
            named = source.find(_TABLE, part.lines)
            table = named[1] if named else "_".join([*folders[:end][-1:], part.name])
            yield table_of(part, table)


FRAMEWORKS = (
    Framework(
        routes, ["python"], signs=["urlpatterns", "import path", "import include", "Router("]
    ),
    Framework(actions, ["python"], signs=["@action("]),
    Framework(models, ["python"], signs=["models.Model", "= models.", "AbstractUser"]),
    Framework(accesses(_VERBS), ["python"], signs=[".objects", "save(", "delete(", "_or_404"]),
)
