"""Giving a subject its score, and the reason for it."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import asdict

from domain.pack.candidate import Candidate, Subject
from domain.pack.weights import EXACT, Signal


class Ranked(NamedTuple):
    candidate: Candidate
    needs: tuple[str, ...] = ()
    """The citations without which it would say nothing."""


def scored(subject: Subject, values: Mapping[Signal, float]) -> Candidate:
    """Shares are whole thousandths, so those that a candidate shows add up to its score."""
    shares = {signal: round(1000 * signal.weight * value) for signal, value in values.items()}
    largest_first = sorted(filter(shares.get, shares), key=lambda signal: (-shares[signal], signal))
    # An exact mention explains more than a larger share of loose matches does.
    exact = [signal for signal in largest_first if signal in EXACT and values[signal] >= 0.5]
    return Candidate(
        **asdict(subject),
        score=sum(shares.values()) / 1000,
        reason=next((signal.reason for signal in (*exact, *largest_first) if signal.reason), ""),
        signals={signal.name: shares[signal] / 1000 for signal in largest_first},
    )
