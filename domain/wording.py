"""Numbers in sentences."""

import re
from collections.abc import Mapping

_NOUNS = {"knowledge": "knowledge passage", "memory": "note"}


def counted(count: int, noun: str) -> str:
    noun = _NOUNS.get(noun, noun)
    return f"{count:,} {noun if count == 1 else re.sub('(?<![aeiou])y$', 'ie', noun) + 's'}"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(counted(count, noun) for noun, count in counts.items())
