"""`eval`."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec import Struct

from api.checkouts.trial import Trial
from api.cli.options import BudgetOption, Format, FormatOption, RepoOption
from api.cli.output import show, table
from api.cli.progress import progress_bar
from api.settings import read_settings
from application.packs.evaluation import DEPTHS, Case, accuracy, depth, keyword_search
from application.packs.tasks import split_task
from domain.errors import Refusal
from domain.limits import Limits
from domain.packs.task import read_task
from infrastructure.repository.git import Git
from infrastructure.repository.locate import locate
from infrastructure.repository.past import MOST_FILES, past_cases


class Result(Struct, frozen=True):
    commit: str
    title: str
    files: tuple[str, ...]
    satchel: int | None
    """How many files had to be read to reach them all. None if one was not offered."""
    keyword_search: int | None


class Report(Struct, frozen=True):
    satchel: dict[int, float]
    keyword_search: dict[int, float]
    results: list[Result]


def evaluate(
    repo: RepoOption = None,
    rev: Annotated[str, typer.Option(help="The newest commit to try.")] = "HEAD",
    commits: Annotated[int, typer.Option(min=1, help="How many commits to try.")] = 50,
    budget: BudgetOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Measure Satchel on your own history: given a commit's message, does it find the files?

    Example: satchel eval --commits 100
    """
    limits = read_settings().limits
    root, cases = _cases(repo, rev, commits, limits)
    results: list[Result] = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, progress_bar() as progress:
        trial = Trial(Path(home), limits)
        for case in cases:
            progress("Trying commits", len(results), len(cases))
            results.append(_result(trial, root, case, budget))
    report = Report(
        satchel=accuracy([result.satchel for result in results]),
        keyword_search=accuracy([result.keyword_search for result in results]),
        results=results,
    )
    show(report, _summary(report), format)


def _cases(repo: Path | None, rev: str, count: int, limits: Limits) -> tuple[Path, list[Case]]:
    checkout = locate(repo, rev, limits)
    git = Git.around(checkout.root)
    assert git
    assert checkout.commit
    if cases := list(islice(past_cases(git, checkout.commit, limits.history_commits), count)):
        return checkout.root, cases
    raise Refusal(
        f"No commit up to {rev} edits between 1 and {MOST_FILES} source files, so there is "
        "nothing to measure. If the clone is shallow, fetch its history."
    )


def _result(trial: Trial, root: Path, case: Case, budget_bytes: int | None) -> Result:
    pack = trial.pack(root, case, budget_bytes)
    title, description = split_task(case.text)
    searched = keyword_search(trial.corpus(pack), read_task(title, description))
    offered = (item.path for item in pack.items)
    return Result(case.id, title, case.gold_files, depth(offered, case), depth(searched, case))


def _summary(report: Report) -> str:
    rows = [
        (name, *(f"{share:.0f}%" for share in shares.values()))
        for name, shares in (("Satchel", report.satchel), ("Keyword search", report.keyword_search))
    ]
    return (
        f"Commits tried: {len(report.results)}. "
        "How often every edited source file was among the first files offered:\n\n"
        + table(("", *(f"FIRST {k}" for k in DEPTHS)), rows)
    )
