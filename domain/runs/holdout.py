"""Keeping some cards from the engine, to see what it is worth."""

from domain.identity import digest

ENOUGH_RUNS = 30
"""Ended runs in each group, below which no difference is claimed."""


def is_held_out(factory: str, card: str, percent: int) -> bool:
    """Raising the share only adds cards."""
    return int(digest(f"{factory}/{card}".encode())[:8], 16) % 100 < percent
