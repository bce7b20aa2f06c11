"""How often the pack leads to what a fix changed, beside BM25 on the same cases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import typer

from api.checkouts.client import open_checkout
from api.checkouts.trial import wire_trial
from api.cli.output import remark, table
from api.settings import Settings, read_settings
from application.packs.evaluation import Case, accuracy, depth, is_named, is_shown, percentage
from benchmarks import samples
from benchmarks.cases import clone_of, oldest_first, read_cases
from benchmarks.keyword_peer import KeywordPeer


class Outcome(NamedTuple):
    case: Case
    satchel: int | None
    bm25: int | None
    named: bool
    shown: bool


def main(
    cases: Annotated[Path, typer.Argument(help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    signals: Annotated[
        Path | None, typer.Option(help="A folder in which to keep signals for benchmarks.fit.")
    ] = None,
) -> None:
    with TemporaryDirectory() as home:
        settings = Settings(Path(home).resolve(), limits=read_settings().limits)
        ordered = oldest_first(read_cases(cases), clones)
        print(report(list(outcomes(settings, ordered, clones, signals))))


def outcomes(
    settings: Settings, cases: Sequence[Case], clones: Path, signals: Path | None
) -> Iterator[Outcome]:
    trial, peer = wire_trial(settings), KeywordPeer()
    for number, case in enumerate(cases, 1):
        git = clone_of(clones, case)
        pack = trial.client.pack(open_checkout(settings, git.folder, case.base_commit), case.text)
        if signals:
            samples.save(signals, samples.take(trial.corpus(pack), case, pack.date))
        outcome = Outcome(
            case,
            satchel=depth((item.path for item in pack.items), case),
            bm25=depth(peer.search(git, case), case),
            named=all(is_named(symbol, pack.items) for symbol in case.gold_symbols),
            shown=all(is_shown(symbol, pack.items) for symbol in case.gold_symbols),
        )
        remark(f"{number}/{len(cases)} {case.id}: Satchel {outcome.satchel}, BM25 {outcome.bm25}")
        yield outcome


def report(found: Sequence[Outcome]) -> str:
    groups = defaultdict(list)
    for one in found:
        groups["Python" if one.case.language == "python" else "Other languages"].append(one)
    for one in found:
        groups[one.case.repo].append(one)
    heads = ("", "CASES", "SATCHEL ACC@1/3/5/10", "BM25 ACC@1/3/5/10", "NAMED", "SHOWN")
    return table(heads, [(name, *_figures(group)) for name, group in groups.items()])


def _figures(group: Sequence[Outcome]) -> tuple[object, ...]:
    with_symbols = [one for one in group if one.case.gold_symbols]
    return (
        len(group),
        " / ".join(map(str, accuracy([one.satchel for one in group]).values())),
        " / ".join(map(str, accuracy([one.bm25 for one in group]).values())),
        percentage([one.named for one in with_symbols]) if with_symbols else "",
        percentage([one.shown for one in with_symbols]) if with_symbols else "",
    )


if __name__ == "__main__":
    typer.run(main)
