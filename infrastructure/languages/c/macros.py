"""C and C++ as their grammars can read them.

A grammar knows no macros, and one that stands for an attribute, a member or a namespace makes it
lose the declaration that follows, or the rest of the file. The macros' definitions are in other
files or outside the repository, so they are recognised by where they stand, and taken out.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from infrastructure.languages.c.bodies import mend_body, mend_enumerators
from infrastructure.languages.c.declarations import (
    RECORDS,
    Term,
    mend_declaration,
    mend_parameters,
    terms_of,
    unwrap_name,
)
from infrastructure.languages.c.tokens import (
    Token,
    hide,
    nested,
    tokens_of,
    without_directives,
    written,
)


class _Scope(Enum):
    """What a pair of braces holds."""

    DECLARATIONS = auto()
    STATEMENTS = auto()
    ENUMERATORS = auto()
    VALUES = auto()


class _Block(NamedTuple):
    tokens: Sequence[Token]
    scope: _Scope
    class_name: str = ""


_UNNAMED = "struct"
_ACCESS = ("public", "protected", "private")
_QT_SIGNALS = ("signals", "Q_SIGNALS")
_OPENING_WORDS = ("template", "namespace", "using", "typedef", "static_assert", "concept")


def without_macros(text: str, is_readable: Callable[[str], bool] | None = None) -> str:
    """The text for the grammar to read, with each line where it was.

    Given `is_readable`, the bodies of functions that fail it are emptied.
    """
    tokens = tokens_of(text)
    blocks = [_Block(nested(without_directives(t for t in tokens if t.text)), _Scope.DECLARATIONS)]
    while blocks:
        block = blocks.pop()
        if block.scope == _Scope.DECLARATIONS:
            blocks += _mend_members(block.tokens, block.class_name)
        elif block.scope == _Scope.STATEMENTS and is_readable:
            if not is_readable(f"void body() {{{written(block.tokens)}\n}}"):
                hide(block.tokens)
        elif block.scope == _Scope.STATEMENTS:
            blocks += (_local_block(head, brace) for head, brace in mend_body(block.tokens))
        elif block.scope == _Scope.ENUMERATORS:
            mend_enumerators(block.tokens)
    return "".join([token.gap + token.shown for token in tokens])


def _mend_members(block: Sequence[Token], class_name: str) -> Iterator[_Block]:
    """Mend the declarations of a file, namespace or class, and yield the blocks within it."""
    statement: list[Token] = []
    follows_function = False
    for token in block:
        if token.text == ":" and class_name and _mend_label(statement):
            statement = []
        elif token.text == ";" and not statement and follows_function:
            hide([token])  # The grammar would read `void f() {};` as a variable.
        elif token.text == ";":
            _mend_statement(statement, token, class_name)
            statement = []
        elif token.text == "{":
            yield (inner := _mend_statement(statement, token, class_name))
            # What follows a record's braces declares something of that type.
            statement = [Token("", "int")] if inner.class_name else []
            follows_function = inner.scope == _Scope.STATEMENTS
        else:
            statement.append(token)
    _after_macros(terms_of(statement))


def _local_block(head: Sequence[Token], brace: Token) -> _Block:
    if head and head[0].text in RECORDS and (record := _mend_record(terms_of(head), brace)):
        return record
    is_value = head and (head[-1].text in ("=", ",", "return", ">") or head[-1].is_word)
    is_block = head and head[-1].text in ("else", "do", "try")
    return _Block(brace.inner, _Scope.VALUES if is_value and not is_block else _Scope.STATEMENTS)


def _mend_label(statement: Sequence[Token]) -> bool:
    """Whether the tokens before a colon end in a label, such as `public` or Qt's `signals`."""
    texts = [token.text for token in statement[-2:]]
    if texts and texts[-1] in (*_ACCESS, *_QT_SIGNALS):
        at = -1
    elif len(texts) == 2 and texts[0] in _ACCESS:
        at = -2
        hide(statement[-1:])
    else:
        return False
    if statement[at].text in _QT_SIGNALS:
        statement[at].shown = "public"
    hide(statement[:at])
    return True


def _mend_statement(statement: Sequence[Token], end: Token, class_name: str) -> _Block:
    """Mend what comes before a `;` or `{`, and return the block that it opens."""
    terms = _after_templates(terms_of(unwrap_name(statement)))
    texts = [term.text for term in terms]
    are_macros = all(term.is_like_macro and term.text != class_name for term in terms)
    if terms and are_macros and (len(terms) == 1 or terms[-1].tokens[0].starts_line):
        _mend_lone_macros(terms, end, class_name)
        is_function = True
    elif "namespace" in texts and end.text == "{" and RECORDS.isdisjoint(texts):
        _after_macros(terms)
        for term in terms[texts.index("namespace") + 2 :]:
            term.hide()
        return _Block(end.inner, _Scope.DECLARATIONS)
    elif texts[-2:-1] == ["extern"] and texts[-1].startswith('"'):
        _after_macros(terms)
        return _Block(end.inner, _Scope.DECLARATIONS)
    elif record := _mend_record(terms, end):
        return record
    elif "using" in texts or "concept" in texts:
        is_function = False
    else:
        is_function = mend_declaration(terms, class_name) or texts[:1] in ([], [","])
        # A constructor's `: size{1}` comes before its body.
        if (":" in texts or "," in texts) and terms[-1].is_name and not terms[-1].arguments:
            is_function = False
    return _Block(end.inner, _Scope.STATEMENTS if is_function else _Scope.VALUES)


def _mend_lone_macros(terms: Sequence[Term], end: Token, class_name: str) -> None:
    """`TEST(A, B) {` and `REGISTER(handler);` stay. Among members, they would be constructors."""
    last = terms[-1]
    if last.arguments and (end.text == "{" or not class_name):
        _after_macros(terms[:-1])
        if end.text == "{" and all(t.is_word or t.text == "," for t in last.arguments.inner):
            # C has no function without a type.
            last.tokens[0].shown = f"void {last.text}"
    else:
        _after_macros(terms)
        if end.text == ";":
            hide([end])


def _after_macros(terms: Sequence[Term]) -> Sequence[Term]:
    """Hide the macros that the terms start with, and return the rest."""
    macros = list(takewhile(lambda term: term.is_like_macro, terms))
    for term in macros:
        term.hide()
    return terms[len(macros) :]


def _after_templates(terms: Sequence[Term]) -> Sequence[Term]:
    """The declaration itself, without its template heads or the macros before a keyword."""
    start = 0
    for at, term in enumerate(terms):
        if term.text in _OPENING_WORDS:
            _after_macros(terms[start:at])
            start = at + (term.text == "template")
            mend_parameters(term.tokens[2:-1])
        elif not term.is_like_macro:
            break
    return terms[start:]


def _mend_record(terms: Sequence[Term], end: Token) -> _Block | None:
    """Mend the head of a class, struct, union or enum. None if the terms are no such head."""
    head = list(takewhile(lambda term: term.text != ":", terms))
    keyword = next((at for at, term in enumerate(head) if term.text in RECORDS), None)
    if keyword is None or (end.text == ";" and head[keyword].text != "class"):
        return None
    names = [term for term in head[keyword + 1 :] if term.is_name]
    has_punctuation = any(term.text in "*&=(" for term in head[keyword + 1 :])
    spelled = [term for term in head if term.is_name and not term.is_like_macro]
    is_function = spelled and spelled[-1].arguments
    if has_punctuation or is_function or (end.text == ";" and not names):
        return None
    plain = [term for term in names if not term.arguments]
    name = min(reversed(plain), key=lambda t: (t.is_like_macro, t.is_like_attribute), default=None)
    is_enum = head[keyword].text == "enum"
    has_members = is_enum or any(token.text in (";", "{") for token in end.inner)
    if sum(not term.is_like_macro for term in plain) > 1 and not has_members:
        return None  # A variable, as in `struct stat found {}`.
    for term in (*head[:keyword], *names):
        if term.is_name and term is not name:
            term.hide()
    scope = _Scope.ENUMERATORS if is_enum else _Scope.DECLARATIONS
    return _Block(end.inner, scope, _own_name(name) if name else _UNNAMED)


def _own_name(term: Term) -> str:
    """`Outer::Inner<T>` is `Inner`."""
    return list(takewhile(lambda token: token.text != "<", term.tokens))[-1].text
