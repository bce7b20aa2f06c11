"""A line of a transcript, as it is stored: `[00:12:03] Speaker: what was said`."""

import re

TRANSCRIPTS = (".vtt", ".srt", ".sbv")

_OPENING = re.compile(r"\[(?P<time>\d{2,}:\d\d:\d\d)\] (?:[^:]{1,80}: )?")


def is_transcript(path: str | None) -> bool:
    return (path or "").lower().endswith(TRANSCRIPTS)


def turn_line(seconds: int, speaker: str, said: str) -> str:
    time = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"[{time}] {speaker}: {said}" if speaker else f"[{time}] {said}"


def time_of(line: str) -> str | None:
    return found["time"] if (found := _OPENING.match(line)) else None


def opening_of(line: str) -> str:
    """Its time and speaker."""
    return found[0] if (found := _OPENING.match(line)) else ""
