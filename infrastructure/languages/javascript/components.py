"""Vue, Svelte and Astro files. Their scripts are read as TypeScript, which takes in JavaScript.

The component is one more symbol, and covers the whole file. It uses whatever its template does,
and whatever its scripts do outside any other symbol.
"""

import dataclasses
import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial

from msgspec.structs import replace

from domain.maps.facts import SELF, TOP_LEVEL, UNKNOWN, Facts, Import, Part, PartKind, Reference
from domain.text.paths import folder_of, name_of
from infrastructure.languages import Language
from infrastructure.languages.javascript.dialects import TSX, TYPESCRIPT
from infrastructure.languages.javascript.markup import Markup, Use
from infrastructure.languages.javascript.templates import Astro, Svelte, Vue, camel_case

_Syntax = Callable[[str], Markup]

_COMPONENT = 0
"""Its index among the parts. It comes first, so that every other part keeps its own lines."""
_SCRIPT = "<script>"
"""The name given to what `<script src>` exports. No identifier can clash with it."""
_KEY = re.compile(r"(?<![\w$])([\w$]+)\??:")
"""Vue's props and data are declared as keys, and a template sees them as variables."""
_INTERFACE = re.compile(r"\bdefineProps\b|\$props\(|\bAstro\.props\b|\bexport default\b")


@lru_cache(maxsize=1)
def _read(syntax: _Syntax, text: str) -> Markup:
    return syntax(text)


def _code(syntax: _Syntax, text: str) -> str:
    pieces: list[str] = []
    at = 0
    for start, end in _read(syntax, text).scripts:
        pieces += "\n" * text.count("\n", at, start), text[start:end], ";"
        at = end
    return "".join(pieces)


def _amend(syntax: _Syntax, path: str, text: str, facts: Facts) -> Facts:
    markup = _read(syntax, text)
    starts = [0, *(end.end() for end in re.finditer("\n", text))]
    line = partial(bisect_right, starts)
    declared = {part.name for part in facts.parts if part.parent == TOP_LEVEL}
    declared |= {one.alias for one in facts.imports}
    interface = _INTERFACE.search(text)
    head = line(interface.start()) if interface else 1
    component = Part(
        kind=PartKind.CLASS,
        name=_name(path, declared | {one.name.partition(".")[0] for one in facts.references}),
        lines=(1, line(len(text.rstrip()))),
        signature=(head, head),
    )
    facts = _with_component(facts, component)
    imports, references = list(facts.imports), list(facts.references)
    for offset, tag, source in markup.sources:
        imports.append(Import(source, "", "", line(offset)))
        if tag == "script" and syntax is Vue:
            imports.append(Import(source, "default", _SCRIPT, line(offset)))
            references.append(Reference(_COMPONENT, _SCRIPT, "base", line(offset)))
    declared |= {part.name for part in facts.parts if part.parent == _COMPONENT}
    inherits = any(one.part == _COMPONENT and one.use == "base" for one in references)
    properties = set(_KEY.findall(_code(syntax, text))) - declared
    for use in markup.uses:
        if use.is_tag or use.is_call or use.name.partition(".")[0] not in properties:
            references += _references(use, line(use.offset), declared, inherits)
    first: dict[tuple[int, str], Reference] = {}
    for one in references:
        if syntax is Svelte and one.name[0] == "$" and one.name[1:].split(".")[0] in declared:
            one = replace(one, name=one.name[1:], use="mention")  # the value of a store
        first.setdefault((one.part, one.name), one)
    return replace(facts, imports=tuple(imports), references=tuple(first.values()))


def _name(path: str, taken: Collection[str]) -> str:
    """`cart-line.vue` and `cart-line/index.vue` are `CartLine`, unless the script has another."""
    stem = re.sub(r"(\.[\w-]+)+$", "", name_of(path))
    folder = name_of(folder_of(path))
    if stem.lower() == "index" and folder not in ("", "pages"):
        stem = folder
    name = _capitalized(camel_case(stem.replace("_", "-").lstrip("-")))
    return name_of(path) if name in taken or not name.isidentifier() else name


def _capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def _with_component(facts: Facts, component: Part) -> Facts:
    """A script's default export is the component, and so its methods are the component's."""
    aliases = (one.name for one in facts.imports if one.alias == "default" and not one.module)
    name = next(aliases, "default")
    top = (index for index, part in enumerate(facts.parts) if part.parent == TOP_LEVEL)
    exported = next((index for index in top if facts.parts[index].name == name), TOP_LEVEL)
    if exported != TOP_LEVEL:
        own = facts.parts[exported]
        name = component.name if name == "default" else name
        component = replace(component, name=name, summary=own.summary)
    kept = [index for index in range(len(facts.parts)) if index != exported]
    moved = {old: new for new, old in enumerate(kept, 1)}
    parents = {**moved, exported: _COMPONENT, TOP_LEVEL: TOP_LEVEL}
    parts = (replace(facts.parts[old], parent=parents[facts.parts[old].parent]) for old in kept)
    return replace(
        facts,
        parts=(component, *parts),
        imports=(*facts.imports, Import("", component.name, "default", component.signature[0])),
        references=tuple(
            replace(one, part=moved.get(one.part, _COMPONENT)) for one in facts.references
        ),
    )


def _references(
    use: Use, line: int, declared: Collection[str], inherits: bool
) -> Iterator[Reference]:
    """A name that no script declares may be auto-imported, registered globally or a mixin's."""
    name, head = use.name, use.name.partition(".")[0]
    if use.is_tag and "." not in name:
        is_camel = name in declared and _capitalized(name) not in declared
        name = name if is_camel else _capitalized(name)
    is_call = use.is_tag or (use.is_call and head in declared)
    yield Reference(_COMPONENT, name, "call" if is_call else "mention", line)
    if use.is_tag and "." not in name and name not in declared:
        yield Reference(_COMPONENT, f"{UNKNOWN}.{name}", "call", line)
    if inherits and not use.is_tag and head not in declared:
        yield Reference(_COMPONENT, f"{SELF}.{head}", "mention", line)


def _language(extension: str, syntax: _Syntax, script: Language, sign: str = "") -> Language:
    return dataclasses.replace(
        script,
        extensions=(extension,),
        interpreters=(),
        sign=sign,
        code=partial(_code, syntax),
        amend=partial(_amend, syntax),
    )


LANGUAGES = (
    # `<T>value` is a cast in TypeScript, and an element wherever JSX is allowed.
    _language(".vue", Vue, TYPESCRIPT, sign=r"""\slang\s*=\s*["']?(ts|typescript)\b"""),
    _language(".vue", Vue, TSX),
    _language(".svelte", Svelte, TYPESCRIPT),
    _language(".astro", Astro, TYPESCRIPT),
)
