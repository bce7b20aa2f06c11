"""The control group: cards that get no code in their packs, to measure what the engine adds."""

from domain.identity import digest

ENOUGH_RUNS = 30
"""Ended runs in each group, below which no difference is claimed."""


def is_held_out(factory: str, card: str, percent: int) -> bool:
    """A card that is held out at one percentage is held out at every higher one."""
    return int(digest(f"{factory}/{card}".encode())[:8], 16) % 100 < percent
