"""The status of a decision record, which its template puts in the text and not in frontmatter."""

import re

_HEAD_CHARACTERS = 4000
_LABELLED = re.compile(r"^[ *_|:>-]{0,8}status[*_ ]{0,4}[:|][*_ \t]{0,40}(\S.*)", re.I | re.M)
_SECTION = re.compile(
    r"^[#=*_ ]{0,8}status[:#*_ ]{0,8}\n(?:[=~^-]{3,}[ \t]*\n)?"
    r"(.*?)(?=^[#=]+ |^[^\n]+\n[=~^-]{3,}|\Z)",
    re.I | re.M | re.S,
)
_STRUCK = re.compile(r"~~.*?~~")
_ENDED = re.compile(r"^\W*(super[sc]eded|deprecated|rejected|replaced by)\b", re.I | re.M)


def status_in(text: str) -> str:
    """What it says of its status. An ending counts even below the word "Accepted"."""
    section = _SECTION.search(text)
    found = _LABELLED.search(text[:_HEAD_CHARACTERS]) or section
    if found is None:
        return ""
    said = _STRUCK.sub("", found[1])
    ended = _ENDED.search(re.sub(r"[,;.(→>]", "\n", said))
    return ended[1] if ended else said.strip().partition("\n")[0]
