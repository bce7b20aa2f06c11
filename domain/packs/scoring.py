"""Giving a subject its score, and the reason for it."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from domain.packs.candidate import Candidate, Subject
from domain.packs.corpus import Bools, Floats, Ints
from domain.packs.exact import best, exp
from domain.packs.models import THOUSAND, Models
from domain.packs.sparse import Sparse
from domain.packs.weights import EXACT, OUTSIDE_SOURCE, RELATIVE, SURE_MENTION, Signal
from domain.text.paths import Purpose

Signals = dict[Signal, Floats]
Columns = dict[Signal, Floats | Sparse]
"""Signals with a value for every node."""


class Weights(dict[Signal, float]):
    """The weight of each signal, for a task that is this much of an inquiry."""

    def __init__(self, models: Models | None = None, inquiry: float = 0) -> None:
        self._fitted = models.weights if models else {}
        self._inquiry = inquiry

    def __missing__(self, signal: Signal) -> float:
        if signal.weight is not None:
            return signal.weight
        request, question = self._fitted[signal.name]
        return round(request + (question - request) * self._inquiry) / THOUSAND


class Ranked(NamedTuple):
    candidate: Candidate
    needs: tuple[str, ...] = ()
    """The citations of the candidates that must be admitted before it can be."""


def gathered(signals: Mapping[Signal, Floats | Sparse], nodes: Ints, purposes: Ints) -> Signals:
    """The values at these nodes, with those that have no scale of their own made relative."""
    is_source = purposes == Purpose.SOURCE.value
    return {
        signal: _relative(values[nodes], is_source) if signal in RELATIVE else values[nodes]
        for signal, values in signals.items()
    }


def _relative(values: Floats, is_source: Bools) -> Floats:
    """As shares of the best. Code is compared with code, or tests and docs would outscore it."""
    best = values.max(initial=0) or 1
    in_source = max((values * is_source).max(initial=0), best / OUTSIDE_SOURCE)
    return values / np.where(is_source, in_source, best)


def score(signals: Signals, weights: Weights) -> Floats:
    return np.asarray(sum(weights[signal] * values for signal, values in signals.items()))


def chances_of_files(files: Ints, scores: Floats, count: int) -> tuple[Ints, Floats]:
    """The best of the parts' files, each with the chance that it is the one to change."""
    distinct, starts = np.unique(files, return_index=True)
    peaks = np.maximum.reduceat(scores, starts)
    odds, leading = exp(peaks - peaks.max()), best(peaks, np.arange(len(peaks)), count)
    return distinct[leading], odds[leading] / math.fsum(odds.tolist())


def scored(subject: Subject, values: Mapping[Signal, float]) -> Candidate:
    """By signals whose weights are set by judgment."""
    signals = {signal: np.array([value]) for signal, value in values.items()}
    return all_scored([subject], signals, Weights())[0]


def all_scored(subjects: Sequence[Subject], signals: Signals, weights: Weights) -> list[Candidate]:
    """Shares are whole thousandths, so those that a candidate shows add up to its score."""
    order = sorted(signals)
    values = np.array([signals[signal] for signal in order]).T
    shares = np.rint(values * [THOUSAND * weights[signal] for signal in order])
    # An exact mention explains more than a larger share of loose matches does.
    is_exact = (values >= SURE_MENTION) & [signal in EXACT for signal in order]
    precedence = (shares + is_exact * 1e6 + 1e9) * [bool(signal.reason) for signal in order]
    names = np.array([signal.name for signal in order], object)
    largest_first = np.argsort(-shares, kind="stable")
    ordered = np.take_along_axis(shares, largest_first, axis=1) / THOUSAND
    return [
        Candidate(
            **asdict(subject),
            score=whole / THOUSAND,
            reason=order[reason].reason,
            signals=dict(compress(zip(named, row, strict=True), row)),
        )
        for subject, whole, reason, named, row in zip(
            subjects,
            (shares.sum(axis=1) + 0).tolist(),  # never a negative zero
            precedence.argmax(axis=1).tolist(),
            names[largest_first].tolist(),
            ordered.tolist(),
            strict=True,
        )
    ]
