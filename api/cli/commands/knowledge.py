"""`search`, `thread` and `lint`."""

from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, with_shared_options
from api.cli.output import lines, remark, remarks, show, table
from api.cli.page_options import PageOptions, PageOrFolderOptions
from api.cli.target_options import moment


@with_shared_options
def search(
    target: PageOptions,
    query: Annotated[str, typer.Argument(help='Words, "phrases", AND, OR, NOT and brackets.')],
    limit: Annotated[int, typer.Option(min=1, max=100, help="The most results.")] = 10,
    format: FormatOption = Format.TEXT,
) -> None:
    """Find passages in the sources, and in the repository around here.

    Example: satchel search '"refresh token" AND rotation NOT mobile'
    """
    with target.checkout_client() as client:
        found = client.search(target.checkout(), query, limit, target.today, moment(target.as_of))
    printed = []
    for hit in found.results:
        number = f"  (line {hit.labelled_line})" if hit.labelled_line else ""
        printed += [f"[{hit.citation}] {hit.label}", f"    {hit.snippet}{number}"]
        printed += [
            f"    {one.relation}: {one.title or one.stem} ({one.path or 'not held'})"
            for one in hit.lineage
        ]
    show(found, lines(printed), format)
    if not found.results:
        remark("Nothing matched.")
    if found.hint:
        remarks([f"Did you mean: {found.hint}"])


@with_shared_options
def thread(
    target: PageOrFolderOptions,
    id: Annotated[str, typer.Argument(help="A session, a pull request's number, or a page.")],
    format: FormatOption = Format.TEXT,
) -> None:
    """Show what came out of a conversation or a pull request, or where a page came from.

    Example: satchel thread pr-212 --corpus examples/corpus
    """
    from application.knowledge import pages
    from domain.knowledge import threads

    if folder := target.folder():
        found = threads.thread(folder.page_set(), id)
    else:
        with target.checkout_client() as client:
            found = client.call(pages.get_thread, pages.GetThread(id, **target.within(client)))
    head = [f"{found.title} ({', '.join(filter(None, (found.type, found.withdrawn)))})", found.path]
    head += [f"files: {', '.join(found.files)}"] * bool(found.files)
    rows = [
        (
            one.relation,
            one.stem,
            ", ".join(filter(None, (one.type, one.withdrawn))) or "-",
            one.title if one.path else "not held",
        )
        for one in found.neighbours
    ]
    links = table(("RELATION", "PAGE", "WHAT", "TITLE"), rows) if rows else "Nothing links to it.\n"
    show(found, lines(head) + f"\n{links}", format)


@with_shared_options
def lint(
    target: PageOrFolderOptions,
    format: FormatOption = Format.TEXT,
) -> None:
    """Check pages and receipts. It exits with 1 if it finds an error.

    Example: satchel lint --corpus examples/corpus
    """
    from application.knowledge import pages, scope
    from domain.knowledge.lint import lint as lint_page_set

    if folder := target.folder():
        report = lint_page_set(folder.page_set(), folder.receipts())
    else:
        with target.checkout_client() as client:
            report = client.call(pages.lint_pages, scope.Consult(**target.within(client)))
    printed = (
        f"{one.path}:{one.line}: {one.severity} {one.code} {one.message}" for one in report.findings
    )
    show(report, lines(printed), format)
    errors = sum(one.severity == "error" for one in report.findings)
    remark(
        f"pages: {report.pages:,}, receipts: {report.receipts:,}, "
        f"errors: {errors:,}, warnings: {len(report.findings) - errors:,}"
    )
    if errors:
        raise typer.Exit(1)
