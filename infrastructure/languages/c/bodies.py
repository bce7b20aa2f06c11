"""The macros within the braces of a C or C++ function or enum."""

from collections.abc import Iterator, Sequence

from infrastructure.languages.c.tokens import Token, hide

_CONTROL = ("if", "for", "while", "switch", "catch", "return")
_LABELS = ("case", "default")
_QT_EMIT = ("emit", "Q_EMIT")
_LONGEST_TYPE = 40
"""In tokens."""


def mend_body(block: Sequence[Token]) -> Iterator[tuple[Sequence[Token], Token]]:
    """Mend each macro that is a statement with no semicolon. Yield each brace with its head."""
    statement = 0
    for at, token in enumerate(block):
        if token.text == "{":
            yield block[statement:at], token
        if token.text in (";", "{") or (token.text == ":" and block[statement].text in _LABELS):
            statement = at + 1
        elif token.is_word and (
            at == statement or block[at - 1].text == "else" or token.text in _QT_EMIT
        ):
            length = _mend_macro_statement(block[at : at + 3])
            statement = at + length if length else statement


def _mend_macro_statement(tokens: Sequence[Token]) -> int:
    """End a macro's call, or hide a bare macro. Return how many tokens the statement has."""
    word, *rest = tokens
    if rest and rest[0].text == "(" and (closer := rest[0].closer):
        if word.is_like_macro and rest[-1].text == ";":
            _mend_assignment(rest[0], closer)
        is_loop = rest[-1].text == "{" and word.text not in _CONTROL
        if is_loop or ((len(rest) == 1 or _starts_statement(rest[1])) and word.is_like_macro):
            closer.shown = ");"
            return 2
    elif (word.is_like_macro and (not rest or _starts_statement(rest[0]))) or (
        word.text in _QT_EMIT and rest and rest[0].is_word
    ):
        hide([word])
        return 1
    return 0


def _mend_assignment(call: Token, closer: Token) -> None:
    """`TRY(auto size, read())` becomes `TRY(); auto size = read()`."""
    texts = [token.text for token in call.inner]
    for at, (before, name, comma) in enumerate(zip(texts, texts[1:], texts[2:], strict=False)):
        is_templated = before == ">" and "<" in texts[:at]
        is_typed = before.isidentifier() or is_templated or "auto" in texts[:at]
        if comma == "," and name.isidentifier() and is_typed:
            call.shown, call.inner[at + 2].shown, closer.shown = "();", "=", " "
            return
        if before in ("=", "(") or (before == "," and "<" not in texts[:at]) or at > _LONGEST_TYPE:
            return


def _starts_statement(token: Token) -> bool:
    return token.text == "{" or (token.is_word and token.starts_line)


def mend_enumerators(block: Sequence[Token]) -> None:
    """Hide the macros that list enumerators, and those that follow one's name."""
    is_named = is_value = False
    for token, following in zip(block, [*block[1:], None], strict=False):
        is_call = following is not None and following.text == "("
        if token.text in (",", "="):
            is_named, is_value = False, token.text == "="
        elif token.is_word and not is_value and (is_named or is_call):
            hide([token, following] if following and is_call else [token])
        elif token.is_word:
            is_named = True
