"""A symbol's summary, from the comment that documents it."""

import re
from collections.abc import Iterable

_COMMAND = re.compile(r"[@\\][A-Za-z]|<(?:param|typeparam|returns|exception|inheritdoc|include)\b")
_BRIEF = re.compile(r"[@\\](?:brief|short|summary|description)\b(.*)")
_REFERENCE = re.compile(r'<(?:see|(?:type)?paramref) +\w+="([^"]*)" */>')
_MARKUP = re.compile(r"</?(?:summary|remarks|para|c)>|\{@inheritdoc\}", re.IGNORECASE)


def summary_of(comment: Iterable[str]) -> str:
    """The first line about the symbol itself. What follows a tag such as `@param` is not."""
    is_about_a_part = False
    for written in comment:
        line = _MARKUP.sub("", _REFERENCE.sub(r"\1", written)).strip("/*#! \t")
        if brief := _BRIEF.match(line):
            line, is_about_a_part = brief[1].strip(), False
        elif _COMMAND.match(line) or "<summary>" in written:
            is_about_a_part = "<summary>" not in written
        if line and not is_about_a_part:
            return line
    return ""
