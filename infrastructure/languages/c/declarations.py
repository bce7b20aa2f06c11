"""Telling the macros in one C or C++ declaration from its names.

Spelling cannot tell `API` from `FILE`. But a declaration has one name and at most one type, so
any further word is a macro, and spelling need only say which.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from infrastructure.languages.c.tokens import Token, hide

RECORDS = frozenset(("class", "struct", "union", "enum"))
_TYPES = re.compile(
    r"void|bool|char|short|int|long|float|double|signed|unsigned|auto|decltype|(__)?typeof_*"
    r"|_Atomic|_Complex|__int\d+"
)
_QUALIFIERS = re.compile(
    r"const|volatile|restrict|static|extern|inline|virtual|explicit|friend|mutable|register|typedef"
    r"|typename|constexpr|consteval|constinit|thread_local|noexcept|throw|override|final|try"
    r"|alignas|_Noreturn|_Thread_local"
)
_LIKE_AN_ATTRIBUTE = re.compile(
    r"API|EXPORT|EXTERN|INLINE|ATTR|CALL|UNUSED|DEPRECATED|PACKED|ALIGN|FINAL|^__"
)
_HEAD_ENDS = ("=", ",", ":", "->", "requires", "{")


@dataclass(eq=False)
class Term:
    """A word with its qualifiers, template arguments and parentheses, or else one token."""

    tokens: list[Token]
    arguments: Token | None = None

    @property
    def text(self) -> str:
        return self.tokens[0].text

    @property
    def is_name(self) -> bool:
        is_word = self.tokens[0].is_word or len(self.tokens) > 1
        return is_word and not _QUALIFIERS.fullmatch(self.text) and self.text not in RECORDS

    @property
    def is_built_in(self) -> bool:
        return bool(_TYPES.fullmatch(self.text))

    @property
    def is_like_macro(self) -> bool:
        return len(self.tokens) == 1 and self.tokens[0].is_like_macro and not self.is_built_in

    @property
    def is_like_attribute(self) -> bool:
        return bool(_LIKE_AN_ATTRIBUTE.search(self.text))

    def hide(self) -> None:
        hide([*self.tokens, *filter(None, [self.arguments])])


def unwrap_name(tokens: Sequence[Token]) -> Sequence[Token]:
    """`int (run)(int)` becomes `int run(int)`, and `METHOD(long, run)(int)`, `METHOD run(int)`."""
    for at, (call, parameters) in enumerate(pairwise(tokens[1:])):
        if tokens[at].text in _HEAD_ENDS:
            break
        if (call.text, parameters.text) == ("(", "(") and call.inner:
            *before, name = call.inner
            if name.is_word and (
                not before or (tokens[at].is_like_macro and before[-1].text == ",")
            ):
                hide([call])
                name.shown = name.text
                return [*tokens[: at + 1], name, *tokens[at + 2 :]]
    return tokens


def terms_of(tokens: Sequence[Token]) -> list[Term]:
    terms: list[Term] = []
    angles, in_operator, previous = 0, False, ""
    for at, token in enumerate(tokens):
        text = token.text
        last = terms[-1] if terms and not terms[-1].arguments else None
        if last and text == "(" and not angles and previous != "operator":
            if in_operator or (_can_be_called(last) and not _is_declarator(tokens, at)):
                last.arguments, in_operator = token, False
            else:
                terms.append(Term([token]))
        elif last and (angles or in_operator or previous in ("::", "~")):
            last.tokens.append(token)
            angles += 0 if in_operator else (text == "<") - (text == ">")
        elif last and text in ("::", "<") and last.is_name and not last.is_built_in:
            last.tokens.append(token)
            angles = int(text == "<")
        else:
            terms.append(Term([token]))
        in_operator = in_operator or (text == "operator" and not angles)
        previous = text
    return terms


def _can_be_called(term: Term) -> bool:
    return term.tokens[-1].is_word or term.tokens[-1].text == ">"


def _is_declarator(tokens: Sequence[Token], at: int) -> bool:
    """As in `(*callback)(int)` and `(name)(int)`."""
    is_followed = at + 1 < len(tokens) and tokens[at + 1].text in ("(", "[")
    return is_followed and bool(tokens[at].inner)


def mend_declaration(terms: Sequence[Term], class_name: str) -> bool:
    """Hide the macros around a name and in its parameters. Return whether it is a function's."""
    name = _mend(terms, class_name)
    if name and name.arguments:
        mend_parameters(name.arguments.inner)
    return bool(name and name.arguments)


def mend_parameters(tokens: Sequence[Token]) -> None:
    for first, second in pairwise(tokens):
        if (first.text, second.text) == ("=", "{"):
            # The grammar knows no default value in braces, and would lose the function.
            hide([first, second])
    if any(token.is_like_macro for token in tokens):
        for _, parameter in groupby(terms_of(tokens), key=lambda term: term.text == ","):
            terms = list(parameter)
            if len(terms) == 1 and terms[0].is_like_macro and terms[0].arguments:
                hide([terms[0].arguments])
            else:
                _mend(terms, "")


def _mend(terms: Sequence[Term], class_name: str) -> Term | None:
    end = next((at for at, term in enumerate(terms) if term.text in _HEAD_ENDS), len(terms))
    head = terms[:end]
    if not (name := _declared_in(head, class_name)):
        return None
    at = head.index(name)
    _keep_one_type(head[:at], name, wanted=not _has_no_type(name, class_name))
    if _has_no_type(name, class_name) and any(one.text == "operator" for one in name.tokens[1:]):
        for term in head[:at]:  # After `inline`, the grammar takes `Fd::operator` for a type.
            term.hide()
    after = [term for term in head[at + 1 :] if term.is_name]
    if len(after) == 1 and not name.arguments and _wraps_parameters(after[0]):
        _unwrap(after[0])
    elif all(term.is_like_macro for term in after):
        for term in after:
            term.hide()
    if name.text == "(":
        words = [token for token in name.tokens[0].inner if token.is_word]
        hide(word for word in words[:-1] if word.is_like_macro)
    return name


def _declared_in(head: Sequence[Term], class_name: str) -> Term | None:
    names = [term for term in head if term.is_name or term.text == "("]
    calls = [
        term
        for term in names
        if (term.text == "(" or (term.arguments and not term.is_built_in))
        and (not term.is_like_macro or term.text == class_name)
    ]
    if calls:
        # A call with no type before it is a macro in any spelling, if another call follows.
        is_macro = calls[0] is head[0] and not _has_no_type(calls[0], class_name)
        return calls[1] if is_macro and len(calls) > 1 and calls[1].arguments else calls[0]
    plain = [at for at, term in enumerate(names) if not term.is_like_macro]
    if plain and not names[last := plain[-1]].is_built_in:
        after = names[last + 1 :]
        is_variable = all(term.is_like_attribute for term in after) and last
        if len(plain) > 1 or not after or is_variable:
            return names[last]
    rest = names[plain[-1] + 1 :] if plain else names[1:]
    likely = [term for term in rest if not term.is_like_attribute] or rest
    return next((term for term in likely if term.arguments), likely[-1] if likely else None)


def _has_no_type(name: Term, class_name: str) -> bool:
    """As a constructor, a destructor and a conversion have none."""
    texts = [token.text for token in name.tokens]
    if "operator" in texts[:-1]:
        converted = texts[texts.index("operator") + 1]
        return converted.isidentifier() and converted not in ("new", "delete", "co_await")
    is_constructor = texts[-1] in (class_name, *texts[:-1]) and name.arguments is not None
    return is_constructor or "~" in texts


def _keep_one_type(before: Sequence[Term], name: Term, wanted: bool) -> None:
    candidates = list(_candidates(before))
    has_type = any(term.is_built_in or term.text in RECORDS for term in before)
    if wanted and candidates and not has_type:
        kept = max(reversed(candidates), key=lambda term: _likeness_to_a_type(term, before[-1]))
        candidates.remove(kept)
        if kept.arguments:
            _unwrap(kept)
    for term in candidates:
        term.hide()
    if name.arguments and candidates and candidates[0] is before[0] and _is_documented(before):
        # A keyword in the macro's place keeps the function next to its comment.
        before[0].tokens[0].shown = "inline"


def _candidates(before: Sequence[Term]) -> Iterator[Term]:
    """The words that are either the type or a macro. The one after `struct` is neither."""
    previous = ""
    for term in before:
        if term.is_name and not term.is_built_in and previous not in RECORDS:
            yield term
        previous = term.text


def _likeness_to_a_type(term: Term, last: Term) -> tuple[bool, bool, bool]:
    is_attribute = term.is_like_attribute and not term.arguments
    return (
        not (term.is_like_macro or term.arguments),
        not is_attribute,
        term is last or not term.arguments,
    )


def _is_documented(before: Sequence[Term]) -> bool:
    above = before[0].tokens[0].gap.rstrip(" \t").removesuffix("\n").rpartition("\n")[2]
    return bool(above.strip()) and all(term.tokens[0].gap.count("\n") < 2 for term in before[1:])


def _wraps_parameters(term: Term) -> bool:
    """As in `int deflate OF((int level))`."""
    inner = term.arguments.inner if term.arguments else ()
    return [token.text for token in inner] == ["("] and not term.text.startswith("__attr")


def _unwrap(call: Term) -> None:
    """`API(char *)` becomes `char *`. With arguments that are no type, it becomes `API`."""
    if not (arguments := call.arguments) or not arguments.closer:
        return
    if arguments.inner and all(t.is_word or t.text in "*&::<>(" for t in arguments.inner):
        call.tokens[0].shown = arguments.shown = arguments.closer.shown = " "
    else:
        hide([arguments])
