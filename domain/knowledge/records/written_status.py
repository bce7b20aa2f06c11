"""Which status a written one means: "Approved", "Ersetzt durch ADR 7", or a dated history."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from typing import NamedTuple
from unicodedata import category

from domain.knowledge.page import slug
from domain.knowledge.records.references import LINK, without_successions
from domain.knowledge.records.status import COMMON_STATUSES, ENDED, STATUSES, UNSETTLED
from domain.knowledge.records.status_words import (
    CONNECTORS,
    DOUBTS,
    MEANINGS,
    NO_LONGER,
    PARTLY,
    entries,
    folded,
    is_filler,
    words_of,
)
from domain.patterns import lazy

UNREAD = "∅"
"""Stands where something was written that says no status: an unticked box, code, struck text."""
MOST_CHARACTERS = 4000

_FOR_DECISIONS = {"done": "accepted", "open": "proposed", "candidate": "proposed"}
_MONTHS = entries("""
    jan//uary feb//ruary mar//ch apr//il may jun//e jul//y aug//ust sep//t/tember oct//ober
    nov//ember dec//ember st nd rd th 年 月 日""")
_NOTES = entries("""
    amend/s/ed_by extend/s clarifie/s/d refine/s/d relate/s/d see depend/s build/s complement/s/ed
    supersedes supercedes replaces update/s implement/s date""")
"""What a line begins with that links to another record, and says nothing of this one's status."""
_STRUCK = lazy(r"~~[^~]{1,500}~~")
_DATE = lazy(r"(?<!\d)(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(?<!\d)(\d\d?)\.(\d\d?)\.(\d{4})")
_ARROW = lazy(r"→|->|=>|⇒|➡|➜")
_SENTENCE = lazy(r"\.(?:\s|$)|[;!。]")
_CLAUSE = lazy(r"[,()\[\]{}|/→—–、·]|\s-+\s|\b(?:and|but|then|or|und|et|y)\b")
_SUPERSEDES_THIS = lazy(
    r"(?<=\d) +(?:super[sc]edes|replaces) this(?: adr| decision| record| one)?(?=\.|$)", re.I | re.M
)
_ASIDE = lazy(r"(?<=\w) (?:\([^()\n]{1,200}+\)|# .*)")
_CHOICE = lazy(r"[|/,\n]|\bor\b")
_CHOSEN = lazy(r"\*\*([^*\n]+)\*\*|[✅✔✓]([^|/,\n]+)")
_BLANK_FIELD = lazy(
    r"(?:[:|]|\bby\b)[\W_]*+(?:(?<=[-—–…])$|(?:none|n/?a|no|not|nothing|never|nil|null|false|tbd|keine?"
    r"|aucune?|ninguno|nenhum|нет|なし|无|無|없음|(?:adr\W?)?(?:x{2,}|n{3,}))(?![^\W_]))"
    r"|\bby[\W_]*+$"
)


class _Said(NamedTuple):
    status: str
    is_plain: bool
    """It is said of the record itself, and of nothing else: "This decision was rejected"."""
    date: str = ""
    follows_on: bool = False
    """An arrow or a ticked box shows that it comes after the one before."""
    is_bare: bool = False
    """It has a line to itself."""


def status_of(written: str, type: str = "decision") -> str | None:
    """It is empty if none is given, and None if a decision's cannot be understood.

    Another type of page keeps the word that was written, unless that is one of its own or ends it.
    """
    text = _STRUCK.sub(UNREAD, written[:MOST_CHARACTERS])
    meant, word = _meaning(text), slug(text).partition("-")[0]
    own = (*STATUSES.get(type, ()), *COMMON_STATUSES, *ENDED, "done")
    if type != "decision":
        is_clear = meant in own and (word in MEANINGS or is_plain_status(text))
        return meant if is_clear or word in ("approved", "adopted") else word
    if meant is None and slug(text) in (*own, *_FOR_DECISIONS):
        meant = word
    return meant and _FOR_DECISIONS.get(meant, meant)


def is_plain_status(written: str) -> bool:
    """Whether it begins by stating a status, so that it needs no label to be taken for one."""
    said = next((list(_said(line)) for line in _lines(written)), [])
    return bool(said) and said[0].is_plain


def _meaning(text: str) -> str | None:
    every = _lines(text)
    lines = [line for line in every if not _is_menu(line)]
    if _is_menu("\n".join(lines)) or (every != lines and not any(map(is_plain_status, lines))):
        chosen = [one for one in map("".join, _CHOSEN.findall(text)) if is_plain_status(one)]
        return _meaning(chosen[0]) if len(chosen) == 1 and not _is_menu(chosen[0]) else None
    telling = [line for line in lines if not _is_note(line)]
    if not telling:
        is_amended = any(one.status == "accepted" for line in lines for one in _said(line))
        has_mark = UNREAD in text or (not words_of(text) and "So" in map(category, text))
        return "accepted" if is_amended else None if has_mark else ""
    opening, *others = [list(_said(line)) for line in dropwhile(_is_introduction, telling[:-1])] + [
        list(_said(telling[-1]))
    ]
    later = [one for line in (opening[1:], *others) for one in line if one.is_plain]
    if not opening:  # after words that are not understood, only an ending is sure to hold
        return next((one.status for one in later if one.status in ENDED), None)
    return _latest([opening[0], *later])


def _lines(text: str) -> list[str]:
    """Without what it says of other records, whose titles may hold any word."""
    own = LINK.sub(_link_as_words, without_successions(text[:MOST_CHARACTERS]))
    own = _SUPERSEDES_THIS.sub(". superseded by 0", own)
    own = _ASIDE.sub(lambda aside: "" if _is_menu(aside[0]) else aside[0], own)
    own = re.sub(r"https?://\S+|\b\d+-[\w.-]*[a-z][\w-]*", "0", _ARROW.sub("→", own))
    return [
        line for line in folded(own).split("\n") if words_of(line) and not _is_blank_field(line)
    ]


def _is_blank_field(line: str) -> bool:
    """Such as "Superseded by: none", which a template leaves in every record."""
    name = line[: blank.start()] if (blank := _BLANK_FIELD.search(line)) else ""
    words = [word for word in words_of(name) if word not in CONNECTORS]
    return len(words) == 1 and MEANINGS.get(words[0]) in ENDED


def _link_as_words(link: re.Match[str]) -> str:
    label = link["label"] or ""
    said = next(_said(folded(label)), None)
    return label if said and said.is_plain and not label.lstrip()[:1].isdigit() else " adr 0 "


def _is_menu(text: str) -> bool:
    """Whether it is a template's list of the statuses to choose from."""
    if _ARROW.search(text) or _DATE.search(text):
        return False
    choices = [list(dropwhile(is_filler, words_of(one))) for one in _CHOICE.split(text)]
    offered = {MEANINGS.get(words[0]) for words in choices if words} - {None}
    bare = {MEANINGS.get(words[0]) for words in choices if len(words) == 1} - {None}
    has_bars = bool(re.search(r"[|/]|\bor\b", text)) and not re.search(r"\d", text)
    is_either = has_bars and (len(offered) > 2 or bare >= {"accepted", "rejected"})
    return len(offered) > 3 or len(bare) > 2 or is_either


def _is_note(line: str) -> bool:
    words = words_of(line)
    return words[0] in _NOTES or all(word.isdigit() or word in _MONTHS for word in words)


def _is_introduction(line: str) -> bool:
    """Whether it is a sentence, a table's head or another field, and no status of unknown words."""
    words = words_of(line)
    is_long = len(words) > 4 or ":" in line or "|" in line or all(map(is_filler, words))
    return is_long and not any(_said(line))


def _said(line: str) -> Iterator[_Said]:
    """Each status in a line, until a sentence turns to some other subject."""
    date, is_bare = _date_in(line), len(words_of(line)) == 1
    for sentence in _SENTENCE.split(_DATE.sub(" 0 ", line)):
        clauses = [(one, words) for one in _CLAUSE.split(sentence) if (words := words_of(one))]
        for (clause, words), (_, aside) in pairwise([*clauses, ("", [""])]):
            said = _in_clause(words, has_colon=":" in clause, is_partial=aside[0] in PARTLY)
            if said:
                yield said._replace(date=date, follows_on="→" in line, is_bare=is_bare)
            goes_on = said and (said.is_plain or said.status == "accepted")
            if not (goes_on or words[0] in CONNECTORS or _is_about_itself(words)):
                break


def _date_in(line: str) -> str:
    """As text that sorts. A line with two dates has none."""
    found = _DATE.findall(line)
    if len(found) != 1:
        return ""
    year, month, day = found[0][:3] if found[0][0] else reversed(found[0][3:])
    return f"{year}-{month:0>2}-{day:0>2}"


def _in_clause(words: list[str], *, has_colon: bool, is_partial: bool) -> _Said | None:
    at = next((n for n, word in enumerate(words) if word in MEANINGS or word in NO_LONGER), None)
    if at is None:
        return None
    before, word, after = words[:at], words[at], words[at + 1 :]
    following = MEANINGS.get(after[0]) if after else None
    if word in NO_LONGER:
        is_ending = following not in ENDED | UNSETTLED
        return _Said("deprecated", _is_about_itself(before)) if is_ending else None
    status = MEANINGS[word]
    if following and status == "accepted" and (following in ENDED or word in ("final", "active")):
        status, after = following, after[1:]  # "accepted superseded by", "final draft"
    # Japanese denies a word after it. "May" before one is mostly the month.
    near = {*before, *(one for one in after[:3] if not one.isascii())} - {"may"}
    if near & DOUBTS or (word == "replaced" and after[:1] in (["the"], ["this"], ["adr"])):
        return None
    is_first = _is_about_itself(before)
    is_last = not after or _is_slight(after[0]) or after[0] in PARTLY
    is_last |= has_colon and status != "rejected"  # "Rejected: cron" is said of an option
    is_history = status == "rejected" and (before == ["was"] or bool({"it", "after"} & {*before}))
    narrowing = {*before, *after[:1], *(one for one in after if one != "partial")}
    if status in ENDED and (is_partial or narrowing & PARTLY or "section" in before):
        status = "accepted"
    is_short = len(words) <= 12 or after[:1] == ["by"]
    if is_first or (is_last and is_short and status != "done"):
        return _Said(status, is_first and is_last and not is_history)
    return None


def _is_about_itself(before: list[str]) -> bool:
    """Whether these words lead up to the record's own status. "ADR 3 is" leads to another's."""
    is_slight = all(_is_slight(word) or word in PARTLY for word in before)
    return is_slight and not _names_a_record(before)


def _names_a_record(words: list[str]) -> bool:
    """As a subject, and not as in "durch ADR 3"."""
    is_named = any(word == "adr" and number.isdigit() for word, number in pairwise(words))
    return is_named and CONNECTORS.isdisjoint(words)


def _is_slight(word: str) -> bool:
    return is_filler(word) or word in _MONTHS


def _latest(said: list[_Said]) -> str:
    """An ending stands, unless a later date or an arrow leads on from it."""
    latest = said[0]
    for one in said[1:]:
        if one.date and latest.date and one.date != latest.date:
            is_later = one.date > latest.date and one.status not in UNSETTLED
        else:
            settles = latest.status in UNSETTLED and one.status not in UNSETTLED
            ends = one.status in ENDED and latest.status not in ENDED
            is_later = ends or one.follows_on or (settles and bool(one.date or one.is_bare))
        latest = one if is_later else latest
    return latest.status
