"""The headings and code blocks of a text, in Markdown, reStructuredText or AsciiDoc."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING, NamedTuple

from domain.maps.facts import Lines
from domain.patterns import lazy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MARKDOWN = (".md", ".markdown", ".mdx")
ASCIIDOC = (".adoc", ".asciidoc")
RESTRUCTURED = (".rst",)

_MARKS = ("# ", "##", "```")
"""A line that begins with one of these is Markdown."""
_RULE = lazy(r" {0,3}-{3,}\s*")
_ENTRY = lazy(r"""\s*(["']?\w[\w -]{0,60}["']?\s*:(?!//)|- )""")
_TOML_RULE = lazy(r" {0,3}\+\+\+\s*")
_TOML_ENTRY = lazy(r"""\s*(["']?\w[\w.-]{0,60}["']?\s*=|\[)""")
_UNDERLINE = lazy(r"([=\-~^*\"#+])\1+\s*")
_LITERAL = lazy(r"\s*(\.\. (code|code-block|sourcecode)::.*|(?!\.\. ).*::\s*)")
_COMMENT = lazy(r"\s*\.\.(\s*| (?![\[_|])(?!.*::).*)")
_ASCIIDOC_TITLE = lazy(r"(={1,6}|#{1,6}) +(\S.*)")
_ASCIIDOC_BLOCK = lazy(r"(-{4,}|\.{4,}|/{4,}|\+{4,}|```)(?:(?<=`)\w+)?\s*")


class Heading(NamedTuple):
    lines: Lines
    """With its overline and underline."""
    level: int
    title: str


class Outline(NamedTuple):
    headings: list[Heading]
    verbatim: list[Lines]
    """Code blocks and blocks of comment, in which nothing is said or marked up."""


def outline_of(lines: Sequence[str], path: str = "") -> Outline:
    """The path's ending names the markup. With any other, both `#` and underlines make headings."""
    _, start = frontmatter_of(lines) or (0, 0)
    body = [*[""] * min(start, len(lines)), *lines[start:]]
    name = path.lower()
    if name.endswith(MARKDOWN):
        return _markdown(body)
    if name.endswith(ASCIIDOC):
        return _asciidoc(body)
    underlined = list(_underlined(body))
    if name.endswith(RESTRUCTURED) or not any(line.startswith(_MARKS) for line in body):
        return Outline(underlined, list(_indented_blocks(body)))
    for (first, last), level, title in underlined:
        # Markdown has only two of the underlines, and would take one of tildes for a fence.
        body[first - 1 : last] = [f"{'#' * min(level, 6)} {title}", *[""] * (last - first)]
    found = _markdown(body)
    whole = {heading.lines[0]: heading for heading in underlined}
    return Outline([whole.get(one.lines[0], one) for one in found.headings], found.verbatim)


def frontmatter_of(lines: Sequence[str]) -> Lines | None:
    """The lines of its two fences. If it is never closed, the second lies past the end."""
    first = next((index for index, line in enumerate(lines) if line.strip()), None)
    if first is None:
        return None
    rule, entry = (_TOML_RULE, _TOML_ENTRY) if "+" in lines[first] else (_RULE, _ENTRY)
    if not rule.fullmatch(lines[first]):
        return None
    inside = list(
        takewhile(lambda line: not (rule.fullmatch(line) or line == "..."), lines[first + 1 :])
    )
    # A text can also open with a horizontal rule, and then no entry follows.
    opening = takewhile(str.strip, dropwhile(lambda line: line.strip()[:1] in "#", inside))
    return (first + 1, first + len(inside) + 2) if any(map(entry.match, opening)) else None


def _markdown(lines: Sequence[str]) -> Outline:
    parser = _parser()
    tokens: list[Token] = []
    text = "\n".join(map(str.rstrip, lines)).replace("\xa0", " ")
    parser.block.parse(text, parser, {}, tokens)
    found = Outline([], [])
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        span = (token.map[0] + 1, token.map[1])
        if token.type in ("fence", "code_block"):
            found.verbatim.append(span)
        elif token.type == "heading_open" and token.level == 0:
            # Under a whole paragraph or a quotation, people mean a line of dashes as a rule.
            title = tokens[index + 1].content
            if title and span[1] - span[0] < 2 and not title.startswith((">", "|")):
                found.headings.append(Heading(span, int(token.tag[1]), title))
    return found


@cache
def _parser() -> "MarkdownIt":
    """Quotations and link definitions are read as paragraphs: their rules take quadratic time."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 200}).disable(["blockquote", "reference"])


def _underlined(lines: Sequence[str]) -> Iterator[Heading]:
    """Each new style of underline is one level deeper than those before it."""
    levels: dict[tuple[str, bool], int] = {}
    for index, line in enumerate(lines):
        if index and _UNDERLINE.fullmatch(line) and _is_title(lines, index - 1):
            overlined = index > 1 and lines[index - 2] == line
            level = levels.setdefault((line[0], overlined), len(levels) + 1)
            yield Heading((index - overlined, index + 1), level, lines[index - 1].strip())


def _is_title(lines: Sequence[str], index: int) -> bool:
    title, underline = lines[index].strip(), lines[index + 1].strip()
    above = lines[index - 1].strip() if index else ""
    return (
        above in ("", underline)
        and len(underline) >= min(len(title), 3 if underline[0] in "=-" else 4)
        and (above != underline or len(underline) >= len(title) or len(underline) > 4)
        and not title.startswith(_MARKS)
        and any(map(str.isalnum, title))
    )


def _indented_blocks(lines: Sequence[str]) -> Iterator[Lines]:
    """reStructuredText's literal blocks and comments, which last as long as their indentation."""
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        is_comment = ".." in line and _COMMENT.fullmatch(line)
        if is_comment or ("::" in line and _LITERAL.fullmatch(line)):
            first, margin = index if is_comment else index + 1, len(line) - len(line.lstrip())
            while index < len(lines) and not lines[index][: margin + 1].strip():
                index += 1
            if first <= index:
                yield first, index


def _asciidoc(lines: Sequence[str]) -> Outline:
    underlined = {
        one.lines[1]: one for one in _underlined(lines) if one.lines[1] - one.lines[0] < 2
    }
    found, opened, delimiter = Outline([], []), 0, ""
    for number, line in enumerate(lines, 1):
        if opened:
            if line.rstrip() == delimiter:
                found.verbatim.append((opened, number))
                opened = 0
        elif title := _ASCIIDOC_TITLE.fullmatch(line):
            found.headings.append(Heading((number, number), len(title[1]), title[2].rstrip(" =")))
        elif (heading := underlined.get(number)) and _fits(heading.title, line):
            found.headings.append(heading)
        elif block := _ASCIIDOC_BLOCK.fullmatch(line):
            opened, delimiter = number, block[1]
        elif line.startswith("//"):
            found.verbatim.append((number, number))
    if opened:
        found.verbatim.append((opened, len(lines)))
    return found


def _fits(title: str, underline: str) -> bool:
    """Whether AsciiDoc takes these for a heading, and not for a block under its caption."""
    return title[0] not in ".[" and abs(len(title) - len(underline.rstrip())) <= 2
