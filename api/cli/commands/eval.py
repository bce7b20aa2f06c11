"""`eval`."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec import Struct

from api.checkouts.client import open_checkout
from api.checkouts.trial import wire_trial
from api.cli.options import BudgetOption, Format, FormatOption, RepoOption
from api.cli.output import show, table
from api.cli.progress import progress_bar
from api.settings import Settings, read_settings
from application.checkouts.trial import Result
from application.packs.evaluation import DEPTHS, Case, accuracy
from domain.errors import Refusal
from domain.limits import Limits
from infrastructure.repository.git import Git
from infrastructure.repository.locate import locate
from infrastructure.repository.past import MOST_FILES, past_cases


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
        settings = Settings(Path(home).resolve(), limits=limits)
        trial = wire_trial(settings)
        for case in cases:
            progress("Trying commits", len(results), len(cases))
            base = open_checkout(settings, root, case.base_commit)
            results.append(trial.result(base, case, budget))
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
