"""`ingest`, `search`, `thread` and `lint`."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.options import (
    AsOfOption,
    Format,
    FormatOption,
    ServerOption,
    WorkspaceOption,
    desk,
    moment,
)
from api.cli.output import remark, show, table
from api.desk import checkout_around
from api.settings import read_settings
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.pack.block import one_line
from domain.wiki.page import slug

if TYPE_CHECKING:
    from api.corpus import Corpus

RepoOption = Annotated[
    Path | None, typer.Option(help="The repository to serve. By default, the one around here.")
]
CorpusOption = Annotated[
    Path | None, typer.Option(help="Read the pages in this folder, not those in the store.")
]
TodayOption = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The date that counts as today.")
]


def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")],
    collection: Annotated[
        str | None, typer.Option(help="Share them in this collection, beyond one repository.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="What they are, such as decision or meeting-summary.")
    ] = None,
    origin: Annotated[
        str | None, typer.Option(help="A name for the path that holds on every machine.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove what was ingested from these paths.")
    ] = False,
    repo: RepoOption = None,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
) -> None:
    """Add documents to what agents may read. Run again, it records only what changed.

    Example: satchel ingest docs/ notes/kickoff.docx --collection handbook
    """
    from api.ingest import Ingestion

    kind = kind and slug(kind)
    with desk(workspace, server) as at:
        checkout = None if at.settings.server else checkout_around(at.settings, repo)
        name = at.name(checkout) if checkout else None
        own = Ingestion(at, f"repository:{name}", name, kind, origin) if name else None
        into = (
            own
            if own and not collection
            else Ingestion(at, collection or DEFAULT, None, kind, origin)
        )
        report = into.remove(paths) if remove else into.add(paths)
        if own and collection and collection != own.collection:
            own.remove(paths)  # once shared, the private copy would only go stale
    text = (
        f"{report.collection}: {report.added:,} added, {report.changed:,} changed, "
        f"{report.removed:,} removed, {report.unchanged:,} unchanged\n"
    )
    skipped = sorted(Counter(note.reason for note in report.skipped).items())
    show(report, text + "".join(f"skipped {n:,}: {reason}\n" for reason, n in skipped), format)
    remarks(f"{note.path}: {note.reason}" for note in report.problems)
    if report.problems:
        raise typer.Exit(1)


def search(
    query: Annotated[str, typer.Argument(help='Words, "phrases", AND, OR, NOT and brackets.')],
    limit: Annotated[int, typer.Option(min=1, max=100, help="The most results.")] = 10,
    repo: RepoOption = None,
    today: TodayOption = None,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """Find passages in the sources, and in the repository around here.

    Example: satchel search '"refresh token" AND rotation NOT mobile'
    """
    with desk(workspace, server) as at:
        checkout = checkout_around(at.settings, repo)
        found = at.search(checkout, query, limit, today and today.date(), moment(as_of))
    lines = []
    for hit in found.results:
        place = hit.path or hit.source
        if hit.lines and not hit.page:
            place = f"{place}:{hit.lines[0]}-{hit.lines[1]}"
        lines += [f"[{hit.citation}] {place} {hit.name}", f"    {hit.snippet}"]
        lines += [
            f"    {one.relation}: {one.title or one.stem} ({one.path or 'not held'})"
            for one in hit.lineage
        ]
    show(found, "".join(f"{one_line(line)}\n" for line in lines), format)
    if not found.results:
        remark("Nothing matched.")
    if found.hint:
        remarks([f"Did you mean: {found.hint}"])


def thread(
    id: Annotated[str, typer.Argument(help="A session, a pull request's number, or a page.")],
    corpus: CorpusOption = None,
    repo: RepoOption = None,
    today: TodayOption = None,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """Show what came out of a conversation or a pull request, or where a page came from.

    Example: satchel thread pr-212 --corpus examples/corpus
    """
    from application import pages
    from domain.wiki import threads

    day = today.date() if today else None
    if corpus:
        found = threads.thread(open_corpus(corpus, as_of).wiki(day), id)
    else:
        with desk(workspace, server) as at:
            within = at.within(checkout_around(at.settings, repo), day, moment(as_of))
            found = at.call(pages.get_thread, pages.GetThread(id, **within))
    head = [f"{found.title} ({', '.join(filter(None, (found.type, found.withdrawn)))})", found.path]
    head += [f"files: {', '.join(found.files)}"] * bool(found.files)
    rows = [
        (
            one.relation,
            one.stem,
            one.withdrawn or one.type or "-",
            one.title if one.path else "not held",
        )
        for one in found.neighbours
    ]
    links = table(("RELATION", "PAGE", "WHAT", "TITLE"), rows) if rows else "Nothing links to it.\n"
    show(found, "".join(f"{one_line(line)}\n" for line in head) + f"\n{links}", format)


def lint(
    corpus: CorpusOption = None,
    repo: RepoOption = None,
    today: TodayOption = None,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """Check pages and receipts. It exits with 1 if it finds an error.

    Example: satchel lint --corpus examples/corpus
    """
    from application import library, pages
    from domain.wiki.lint import lint as lint_wiki

    day = today.date() if today else None
    if corpus:
        folder = open_corpus(corpus, as_of)
        report = lint_wiki(folder.wiki(day), folder.receipts())
    else:
        with desk(workspace, server) as at:
            within = at.within(checkout_around(at.settings, repo), day, moment(as_of))
            report = at.call(pages.lint_pages, library.Consult(**within))
    lines = (
        f"{one.path}:{one.line}: {one.severity} {one.code} {one.message}" for one in report.findings
    )
    show(report, "".join(f"{one_line(line)}\n" for line in lines), format)
    errors = sum(one.severity == "error" for one in report.findings)
    remark(
        f"pages: {report.pages:,}, receipts: {report.receipts:,}, "
        f"errors: {errors:,}, warnings: {len(report.findings) - errors:,}"
    )
    if errors:
        raise typer.Exit(1)


def open_corpus(folder: Path, as_of: str | None) -> "Corpus":
    from api.corpus import Corpus

    if as_of is not None:
        raise Invalid("--as-of reads the store, so it cannot go with --corpus.")
    corpus = Corpus(folder, read_settings())
    remarks(corpus.unread())
    return corpus


def remarks(lines: Iterable[str]) -> None:
    for line in lines:
        remark(one_line(line))
