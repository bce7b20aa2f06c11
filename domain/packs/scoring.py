"""Giving a subject its score, and the reason for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from domain.packs.candidate import Candidate, Subject
from domain.packs.corpus import Bools, Floats, Ints
from domain.packs.weights import EXACT, OUTSIDE_SOURCE, RELATIVE, SURE_MENTION, Signal
from domain.text.paths import Purpose

Signals = dict[Signal, Floats]


class Ranked(NamedTuple):
    candidate: Candidate
    needs: tuple[str, ...] = ()
    """The citations of the candidates that must be admitted before it can be."""


def gathered(signals: Signals, nodes: Ints, purposes: Ints) -> Signals:
    """The values at these nodes, with those that have no scale of their own made relative."""
    is_source = purposes == Purpose.SOURCE
    return {
        signal: _relative(values[nodes], is_source) if signal in RELATIVE else values[nodes]
        for signal, values in signals.items()
    }


def _relative(values: Floats, is_source: Bools) -> Floats:
    """As shares of the best. Code is compared with code, or tests and docs would outscore it."""
    best = values.max(initial=0) or 1
    in_source = max((values * is_source).max(initial=0), best / OUTSIDE_SOURCE)
    return values / np.where(is_source, in_source, best)


def score(signals: Signals) -> Floats:
    return np.asarray(sum(signal.weight * values for signal, values in signals.items()))


def scored(subject: Subject, values: Mapping[Signal, float]) -> Candidate:
    return all_scored([subject], {one: np.array([value]) for one, value in values.items()})[0]


def all_scored(subjects: Sequence[Subject], signals: Signals) -> list[Candidate]:
    """Shares are whole thousandths, so those that a candidate shows add up to its score."""
    order = sorted(signals)
    values = np.array([signals[signal] for signal in order]).T
    shares = np.rint(values * [1000 * signal.weight for signal in order])
    # An exact mention explains more than a larger share of loose matches does.
    is_exact = (values >= SURE_MENTION) & [signal in EXACT for signal in order]
    precedence = (shares + is_exact * 1e6 + 1e9) * [bool(signal.reason) for signal in order]
    names = [signal.name for signal in order]
    return [
        Candidate(
            **asdict(subject),
            score=sum(row) / 1000,
            reason=order[reason].reason,
            signals={names[at]: row[at] / 1000 for at in largest_first if row[at]},
        )
        for subject, row, reason, largest_first in zip(
            subjects,
            shares.tolist(),
            precedence.argmax(axis=1).tolist(),
            np.argsort(-shares, kind="stable").tolist(),
            strict=True,
        )
    ]
