"""`search`, `thread` and `lint`."""

from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, spread
from api.cli.output import lines, remark, remarks, show, table
from api.cli.places import moment
from api.cli.shelves import Shelves, ShelvesOrFolder


@spread
def search(
    place: Shelves,
    query: Annotated[str, typer.Argument(help='Words, "phrases", AND, OR, NOT and brackets.')],
    limit: Annotated[int, typer.Option(min=1, max=100, help="The most results.")] = 10,
    format: FormatOption = Format.TEXT,
) -> None:
    """Find passages in the sources, and in the repository around here.

    Example: satchel search '"refresh token" AND rotation NOT mobile'
    """
    with place.desk() as at:
        found = at.search(place.checkout(), query, limit, place.today, moment(place.as_of))
    printed = []
    for hit in found.results:
        printed += [f"[{hit.citation}] {hit.label}", f"    {hit.snippet}"]
        printed += [
            f"    {one.relation}: {one.title or one.stem} ({one.path or 'not held'})"
            for one in hit.lineage
        ]
    show(found, lines(printed), format)
    if not found.results:
        remark("Nothing matched.")
    if found.hint:
        remarks([f"Did you mean: {found.hint}"])


@spread
def thread(
    place: ShelvesOrFolder,
    id: Annotated[str, typer.Argument(help="A session, a pull request's number, or a page.")],
    format: FormatOption = Format.TEXT,
) -> None:
    """Show what came out of a conversation or a pull request, or where a page came from.

    Example: satchel thread pr-212 --corpus examples/corpus
    """
    from application import pages
    from domain.wiki import threads

    if folder := place.folder():
        found = threads.thread(folder.wiki(place.today), id)
    else:
        with place.desk() as at:
            found = at.call(pages.get_thread, pages.GetThread(id, **place.within(at)))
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


@spread
def lint(
    place: ShelvesOrFolder,
    format: FormatOption = Format.TEXT,
) -> None:
    """Check pages and receipts. It exits with 1 if it finds an error.

    Example: satchel lint --corpus examples/corpus
    """
    from application import library, pages
    from domain.wiki.lint import lint as lint_wiki

    if folder := place.folder():
        report = lint_wiki(folder.wiki(place.today), folder.receipts())
    else:
        with place.desk() as at:
            report = at.call(pages.lint_pages, library.Consult(**place.within(at)))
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
