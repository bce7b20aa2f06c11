"""Reading a component's markup: where its scripts are, and which names its template uses.

`templates.py` has what Vue, Svelte and Astro each add. Markup that is not well formed is read as
far as it can be.
"""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

Span = tuple[int, int]

_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_SCRIPT_TYPE = re.compile(r"module|(text|application)/(javascript|typescript|babel|[jt]sx?)|")
_TEXT = re.compile(r"<!--|<(?P<end>/?)(?P<tag>[^\W\d][^\s/<>{]*|(?=>))|[{}]")
_ATTRIBUTE = re.compile(r"""/?>|\{|(?P<name>[^\s=/>{"']+)(?P<equals>\s*=\s*)?""")
_VALUE = re.compile(r""""([^"]*)"?|'([^']*)'?|((?:[^\s/>]|/(?!>))*)""")
_CODE = re.compile(
    r"""//.* | /\*(?s:.*?)(?:\*/|\Z) | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?
      | (?<=[(,=:!&|?])\s*/(?![*/>])(?:\\.|[^/\\\n]){1,200}/\w*   # a regular expression
      | (?<=[{,])\s*[\w$]+\s*:                                    # a key
      | \.\.\. | \.[\w$]+ | \d\w*
      | (?P<parameters>(?:\([^()]{0,200}\)|[\w$]+)\s*(?==>))
      | (?:const|let|var)\s+(?P<declared>[\w$]+|[{\[][^={}\[\]]{0,200}[}\]])
      | (?:(?<=[(,{?:&|>}])|return)\s*(?P<element>)(?=<[A-Za-z>!])
      | (?P<name>[\w$]+(?:[?!]?\.[\w$]+)*)(?P<call>\()?
      | [{}`]""",
    re.VERBOSE,
)
_LITERAL = re.compile(r"\\.|`|\$\{", re.DOTALL)
_BOUND = re.compile(r"(?<![\w$])[^\W\dA-Z][\w$]*")
"""What starts with a capital is more likely to be a parameter's type."""


class Use(NamedTuple):
    offset: int
    name: str
    is_call: bool = False
    is_tag: bool = False


class Attribute(NamedTuple):
    offset: int
    name: str
    value: Span | None


class Markup:
    """Reads a text as it is made. Every place in it is an offset."""

    has_jsx = False
    """An expression can hold elements."""

    def __init__(self, text: str) -> None:
        self.scripts: list[Span] = []
        self.sources: list[tuple[int, str, str]] = []
        """Where a block is kept in another file: the offset, the block's tag and its `src`."""
        self.uses: list[Use] = []
        self.text, self.at, self.end = text, 0, len(text)
        self.scopes: list[tuple[str, list[str]]] = []
        """The open elements and blocks, each with the names that it binds."""
        self._open: Counter[str] = Counter()
        self._bound: Counter[str] = Counter()
        with suppress(RecursionError):
            self.read()

    def read(self) -> None:
        self._content(floor=-1)

    def brace(self) -> None:
        """Read what follows a `{` in text or in a tag."""
        self.expression()

    def value(self) -> Span | None:
        """Read an attribute's value. Its span is returned if it is plain text."""
        value = _VALUE.match(self.text, self.at, self.end)
        assert value
        self.at = value.end()
        return value.span(value.lastindex or 0)

    def element(self, tag: Use, attributes: list[Attribute]) -> None:
        """Note what an opening tag uses and binds."""
        if tag.name[:1].isupper() or "." in tag.name:
            self.use(tag)

    def is_raw(self, tag: str, attributes: dict[str, str]) -> bool:
        """Whether the element that has just opened holds something other than markup."""
        return tag in ("script", "style")

    def is_own_block(self) -> bool:
        """Whether the element that has just opened is part of the component, not its output."""
        return len(self.scopes) == 1

    def use(self, use: Use) -> None:
        if not self._bound[use.name.partition(".")[0]]:
            self.uses.append(use)

    def bind(self, pattern: str) -> None:
        """Within the innermost scope, the names in a pattern are the template's own."""
        if self.scopes:
            self.scopes[-1][1].extend(names := _BOUND.findall(pattern))
            self._bound.update(names)

    def open(self, name: str) -> None:
        self.scopes.append((name, []))
        self._open[name] += 1

    def close(self, name: str) -> None:
        """Close the nearest scope of this name, and any that were left open within it."""
        closed = None
        while self._open[name] and closed != name:
            closed, names = self.scopes.pop()
            self._open[closed] -= 1
            self._bound.subtract(names)

    def next(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.search(self.text, self.at, self.end)
        self.at = found.end() if found else self.end
        return found

    def skip_past(self, pattern: str) -> Span:
        """The text that was skipped, up to where the pattern starts."""
        start, found = self.at, self.next(re.compile(pattern, re.IGNORECASE))
        return start, found.start() if found else self.end

    def expression_in(self, span: Span) -> None:
        outer = self.at, self.end
        self.at, self.end = span
        self.expression()
        self.at, self.end = outer

    def expression(self) -> None:
        """Read code, up to a `}` that it did not open."""
        self.open("{")
        depth = 0
        while depth >= 0 and (token := self.next(_CODE)):
            if name := token["name"]:
                self.use(Use(token.start(), re.sub("[?!]", "", name), bool(token["call"])))
            elif pattern := token["parameters"] or token["declared"]:
                self.bind(pattern)
            elif token["element"] is not None and self.has_jsx:
                self._content(floor=len(self.scopes))
            elif token["element"] is not None:
                self.at += 1
            elif token[0] == "`":
                while (piece := self.next(_LITERAL)) and piece[0] != "`":
                    if piece[0] == "${":
                        self.expression()
            else:
                depth += (token[0] == "{") - (token[0] == "}")
        self.close("{")

    def _content(self, floor: int) -> None:
        """Read text and elements, until no more than so many scopes are open."""
        while token := self.next(_TEXT):
            if token[0] == "<!--":
                self.skip_past("-->")
            elif token[0] == "{":
                self.brace()
            elif token[0] == "}" and floor >= 0:  # an element in an expression was never closed
                self.at = token.start()
                return
            elif token["end"]:
                self.skip_past(">")
                self.close(token["tag"])
            elif token[0] != "}":
                self._element(Use(token.start(), token["tag"], is_call=True, is_tag=True))
            if len(self.scopes) <= floor:
                return

    def _element(self, tag: Use) -> None:
        self.open(tag.name)
        attributes = []
        while (token := self.next(_ATTRIBUTE)) and not token[0].endswith(">"):
            if token["name"]:
                value = self.value() if token["equals"] else None
                attributes.append(Attribute(token.start(), token["name"], value))
            else:
                self.brace()
        self.element(tag, attributes)
        plain = {one.name: self.text[slice(*one.value or (0, 0))].strip() for one in attributes}
        is_empty = token is None or token[0] == "/>" or _VOID.fullmatch(tag.name)
        is_block = tag.name in ("script", "style", "template") and self.is_own_block()
        if is_block and plain.get("src"):
            self.sources.append((tag.offset, tag.name, plain["src"]))
        if not is_empty and self.is_raw(tag.name, plain):
            content = self.skip_past(rf"</{re.escape(tag.name)}\s*>")
            if is_block and tag.name == "script" and _SCRIPT_TYPE.fullmatch(plain.get("type", "")):
                self.scripts.append(content)
            is_empty = True
        if is_empty:
            self.close(tag.name)
