"""From WebVTT, SubRip or Google's SBV captions to who said what, and when.

They are read alike, and loosely, since programs write them loosely. The libraries for them drop
a cue that they cannot parse, or its speaker, and do not say so.
"""

import html
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from application.checkouts.ports import Converted
from domain.errors import Invalid
from domain.limits import Limits
from domain.text.turns import turn_line
from domain.wording import counted
from infrastructure.documents.readers.text import decoded, on_one_line, tidy

SENTENCE_SECONDS = 10
SENTENCE_CHARACTERS = 400
PAUSE_SECONDS = 3
"""A sentence that runs on into the next cue is kept on one line, within these limits."""

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:]\d+)?"
_TIMING = re.compile(rf"{_TIME}(?:\s*-+ ?>\s*|(?<=\.\d\d\d),){_TIME}")
_BROKEN_TIMING = re.compile(r"-?\d+:[^\s>]*\s*-->")
_HEADER = re.compile(r"(?i:WEBVTT)\b|(STYLE|REGION)$")
_NOTE = re.compile(r"NOTE(\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.I)
_MARKUP = re.compile(r"</?(?:[bciuv]|ruby|rt|lang|font)\b[^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}", re.I)
_NAME = re.compile(
    r"(?:>> ?|- ?)?(?:\[([^\[\]]{1,60})\]:|([^:：?!]{1,60})(?::(?: |$)|：))"  # Zoom's `Name: `
    r"|\(([^a-z()][^()]{0,60}(?:\([^()]*\))?)\)$"  # Meet's `(Name)`, on a line of its own
    r"|- ?\[([^\[\]]{1,60})\] "
)
_SENTENCE_END = re.compile(r"[.?!。？！।][\"'”’)]*$")


class _Turn(NamedTuple):
    start: int
    end: int
    speaker: str
    said: str


def read(data: bytes, limits: Limits) -> Converted:
    lines = [line.strip() for line in decoded(data).split("\n")]
    timed = [at for at, line in enumerate(lines) if _TIMING.match(line)]
    if not timed:
        raise Invalid("it has no cue with its times, such as 00:01:02.000 --> 00:01:05.000")
    turns: list[_Turn] = []
    notes, last_line = 0, ""
    for start, end, blocks in _cues(lines, timed):
        notes += sum(bool(_NOTE.match(block[0])) for block in blocks[1:])
        payload = [*blocks[0], *(line for one in blocks[1:] if _is_speech(one) for line in one)]
        # Live captions roll: a cue begins with the last line of the one before.
        shown = [text for line in payload if (text := _plain(_VOICE.sub(r"\1", line)))]
        is_repeat = shown[:1] == [last_line] and (len(payload) > 1 or start == end)
        last_line = shown[-1] if shown else last_line
        for speaker, said in _spoken(payload[is_repeat:]):
            turn = _Turn(start, end, speaker, said)
            if turns and _runs_on(last := turns[-1], turn):
                turns[-1] = last._replace(end=end, said=f"{last.said} {said}")
            else:
                turns.append(turn)
    if not turns:
        raise Invalid("its cues have no text")
    broken = [
        number
        for number, line in enumerate(lines, 1)
        if _BROKEN_TIMING.match(line) and not _TIMING.match(line)
    ]
    return Converted(
        tidy("\n\n".join(turn_line(one.start, one.speaker, one.said) for one in turns)),
        remarks=tuple(
            f"the times of {counted(len(broken), 'cue')} cannot be read, first on line {number}: "
            "such text has the time of the cue before it"
            for number in broken[:1]
        ),
        left_out=(counted(notes, "NOTE comment"),) * bool(notes),
        title="",
    )


def _cues(lines: list[str], timed: list[int]) -> Iterator[tuple[int, int, list[list[str]]]]:
    """Each cue's times in seconds, and the blocks of lines up to the next. The first is its own.

    What comes before the first cue is given as a cue too.
    """
    is_numbered = next(filter(None, reversed(lines[: timed[0]])), "").isdigit()
    for at, following in pairwise([-1, *timed, len(lines)]):
        body = [""] * (at < 0) + lines[at + 1 : following]
        if following < len(lines):
            _drop_id(body, is_numbered=is_numbered)
        blocks = [list(block) for has_text, block in groupby(body, bool) if has_text]
        fields = found.groups("0") if at >= 0 and (found := _TIMING.match(lines[at])) else "0" * 6
        own: list[list[str]] = [] if body and body[0] else [[]]
        yield _seconds(*fields[:3]), _seconds(*fields[3:]), own + blocks


def _drop_id(body: list[str], *, is_numbered: bool) -> None:
    """The next cue's id stands by itself above its times. A number is one however it is spaced."""
    last = max((at for at, line in enumerate(body) if line), default=0)
    stands_alone = last == len(body) - 1 > 0 and not body[last - 1]
    if body and (stands_alone or (is_numbered and body[last].isdigit())):
        del body[last]


def _is_speech(block: list[str]) -> bool:
    return not (_HEADER.match(block[0]) or _NOTE.match(block[0]))


def _spoken(payload: list[str]) -> Iterator[tuple[str, str]]:
    """The speakers of a cue, each with their words. Teams names them in `<v>` tags."""
    voices: list[tuple[str, list[str]]] = [("", [])]
    is_tagged = any(map(_VOICE.search, payload))
    for line in payload:
        before, *tagged = map(_plain, _VOICE.split(line))
        if not is_tagged and (named := _NAME.match(before)):
            voices.append((named[named.lastindex or 0].strip(), []))
            before = before[named.end() :].strip()
        voices[-1][1].append("" if before in ("-", "()") else before)
        voices += ((name, [said]) for name, said in zip(tagged[::2], tagged[1::2], strict=True))
    for speaker, pieces in voices:
        if said := on_one_line(" ".join(pieces)):
            yield speaker, said
        elif speaker:
            yield "", f"({speaker})"  # it may have been no name, but a sound or a heading


def _plain(text: str) -> str:
    return on_one_line(html.unescape(_MARKUP.sub("", text)))


def _runs_on(last: _Turn, turn: _Turn) -> bool:
    return (
        turn.speaker == last.speaker
        and -1 <= turn.start - last.end <= PAUSE_SECONDS
        and 0 <= turn.start - last.start <= SENTENCE_SECONDS
        and len(last.said) < SENTENCE_CHARACTERS
        and (last.said.endswith(",") or not turn.said[0].isupper())
        and not _SENTENCE_END.search(last.said[-5:])
    )


def _seconds(hours: str, minutes: str, seconds: str) -> int:
    return (int(hours) * 60 + int(minutes)) * 60 + int(seconds)
