"""Packing each case with models that never saw its repository, and judging the packs."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

from application.packs.evaluation import Answer, Case, answer_of, score
from benchmarks.kept import Kept
from benchmarks.ranker.calibration import UNRELATED
from benchmarks.ranker.folds import Folds
from benchmarks.ranker.maps import Maps
from benchmarks.report import report
from domain.packs.models import Models
from domain.packs.weights import BUDGET_BYTES

BINS = 5


class Packed(NamedTuple):
    answer: Answer
    half: Answer
    """With half of the budget."""
    confidence: float
    unrelated: float | None
    """The confidence that an unrelated sentence got. None if its pack was empty."""


def main(
    cases: Annotated[Path, typer.Argument(exists=True, help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    stores: Annotated[Path, typer.Argument(help="What `benchmarks.ranker.fit` was given.")],
    beside: Annotated[
        Path | None, typer.Option(exists=True, help="What `benchmarks.quality --keep` kept.")
    ] = None,
) -> None:
    folds = Folds(cases, clones, stores)
    packed = folds.each(packs, folds.load())
    answers = {
        "Satchel": {case.id: one.answer for case, one in packed},
        f"Satchel, {BUDGET_BYTES // 2:,} bytes": {case.id: one.half for case, one in packed},
    }
    print(report(folds.cases, answers))
    if beside:
        print(report(folds.cases, answers | Kept(beside).answers()))
    print(*calibration(packed), sep="\n")


def packs(maps: Maps, case: Case, models: Models) -> Iterator[Packed]:
    whole, half = (maps.pack(case, case.text, models, BUDGET_BYTES // by) for by in (1, 2))
    sentence = random.Random(f"held out {case.id}").choice(UNRELATED)
    unrelated = maps.pack(case, sentence, models, BUDGET_BYTES)
    yield Packed(
        answer=answer_of(whole.items),
        half=answer_of(half.items),
        confidence=whole.confidence or 0,
        unrelated=unrelated.confidence if unrelated.items else None,
    )


def calibration(packed: Sequence[tuple[Case, Packed]]) -> Iterator[str]:
    yield "| Confidence | Packs | Its mean | First file right | Unrelated sentences |"
    yield "| --- | --- | --- | --- | --- |"

    def bin_of(confidence: float) -> int:
        return min(int(confidence * BINS), BINS - 1)

    unrelated = [bin_of(one.unrelated) for _, one in packed if one.unrelated is not None]
    for at in range(BINS):
        if some := [(case, one) for case, one in packed if bin_of(one.confidence) == at]:
            mean = fmean(one.confidence for _, one in some)
            right = fmean(score(one.answer, case).first for case, one in some)
            yield (
                f"| {at / BINS:.1f} to {(at + 1) / BINS:.1f} | {len(some):,} | {mean:.2f} "
                f"| {right:.2f} | {unrelated.count(at):,} |"
            )
    empty = sum(not one.answer for _, one in packed)
    yield (
        f"\nOf {len(packed):,} of each, {empty:,} tasks and {len(packed) - len(unrelated):,} "
        "unrelated sentences got an empty pack."
    )


if __name__ == "__main__":
    typer.run(main)
