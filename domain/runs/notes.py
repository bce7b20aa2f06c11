"""Which approved notes a brief or a pack holds, when there are more than it should."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from domain.entities.memory import Level, Memory
from domain.text import words

MOST_NOTES = 100
MOST_CHARACTERS = 40_000

_WIDEST_FIRST: tuple[Level, ...] = get_args(Level)


def choose(notes: Sequence[Memory], task: str) -> list[int]:
    """The indexes of the notes to give, in order. Within a scope, `notes` has the oldest first.

    If all fit, they stay as they are. A note that does not fit is passed over, and never cut.
    """
    if len(notes) <= MOST_NOTES and sum(len(note.text) for note in notes) <= MOST_CHARACTERS:
        return list(range(len(notes)))
    chosen: list[int] = []
    room = MOST_CHARACTERS
    for index in ranked(notes, task):
        if len(chosen) < MOST_NOTES and len(notes[index].text) <= room:
            chosen.append(index)
            room -= len(notes[index].text)
    return chosen


def ranked(notes: Sequence[Memory], task: str) -> list[int]:
    """The narrowest scope comes first, then the best match for the task, then the newest."""
    matches = _matches(notes, task)

    def rank(index: int) -> tuple[int, int, int]:
        return _WIDEST_FIRST.index(notes[index].scope), matches[index], index

    return sorted(range(len(notes)), key=rank, reverse=True)


def _matches(notes: Sequence[Memory], task: str) -> list[int]:
    """Each word shared with the task counts, and the more so the fewer notes have it."""
    wanted = set(words.terms(task))
    shared = [wanted.intersection(words.terms(note.text)) for note in notes]
    holders = Counter(term for terms in shared for term in terms)
    return [sum((len(notes) // holders[term]).bit_length() for term in terms) for terms in shared]
