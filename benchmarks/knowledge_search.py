"""Search against a plain Whoosh index of the same 10,000 passages, in one run.

    python -m benchmarks.knowledge_search DOCS

The queries are about Django, so DOCS is meant to be its `docs` folder. Passages of its own words
in random order make up the number. Satchel's time is a whole search: permissions, ranking,
highlights and hints. Whoosh's is a query on an open searcher that fetches the best ten passages,
first bare and then with highlights.
"""

import random
import re
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from api.checkouts.client import wire_client
from api.clients.local import LocalClient
from api.settings import Settings
from api.wiring import wire
from application.checkouts.ingestion import Ingestion
from application.core.context import Services
from domain.entities.source import SOURCE
from domain.identity import DEFAULT
from domain.log.envelope import Scope
from infrastructure.documents.formats import FileFormats
from infrastructure.documents.locations import DiskLocation
from projections.core.documents import documents
from projections.knowledge.pages import file_of
from projections.sql.catalog import Catalog, CatalogQueries, Filter

Engine = Callable[[str], object]

PASSAGES = 10_000
ROUNDS = 9
QUERIES = {
    "question": [
        "How do I run code only after a transaction commits?",
        "What is the difference between select_related and prefetch_related?",
        "How do I exempt a view from CSRF protection?",
        "How can I squash migrations?",
        "How do I serve static files in production?",
        "How do I use a custom user model when starting a project?",
        "How do I send an email with an attachment?",
        "How do I override a setting in a test?",
        "How can I rotate the secret key without logging users out?",
        "How do I write a custom management command that takes arguments?",
    ],
    "keywords": ["middleware", "form validation", "cache timeout", "template filter escape"],
    "phrase": ['"foreign key"', '"primary key field"', '"time zone support"'],
    "boolean": ["cache AND session", "(mysql OR oracle) AND index", "signal AND NOT model"],
}


def whoosh_over(passages: list[str], folder: Path) -> tuple[Engine, Engine]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from whoosh import analysis, fields, index, qparser

    schema = fields.Schema(text=fields.TEXT(analysis.StemmingAnalyzer(), stored=True))
    stored = index.create_in(str(folder), schema)
    with stored.writer() as writer:
        for text in passages:
            writer.add_document(text=text)
    searcher, parser = stored.searcher(), qparser.QueryParser("text", schema, group=qparser.OrGroup)

    def hits(query: str):
        return searcher.search(parser.parse(query.rstrip("?")))  # to Whoosh, that is a wildcard

    return (
        lambda query: [hit["text"] for hit in hits(query)],
        lambda query: [hit.highlights("text") for hit in hits(query)],
    )


def passages_in(services: Services) -> list[str]:
    scope = Scope(DEFAULT, DEFAULT)
    entries = CatalogQueries(services.read_models[Catalog], scope, services.log.head()).entities(
        SOURCE.name, Filter()
    )
    return [
        "\n".join(lines[part.lines[0] - 1 : part.lines[1]])
        for _, text, facts in documents(services.blobs(scope), list(map(file_of, entries)))
        for lines in [text.split("\n")]
        for part in facts.parts
    ]


def write_padding(folder: Path, passages: list[str]) -> None:
    chance, words = random.Random(1), re.findall("[a-z]+", " ".join(passages))
    folder.mkdir()
    for number in range(PASSAGES - len(passages)):
        with (folder / f"{number // 15}.md").open("a") as file:
            file.write(f"# Part {number}\n\n{' '.join(chance.choices(words, k=120))}\n\n")


def seconds(search: Engine, query: str) -> float:
    started = time.perf_counter()
    assert search(query), f"nothing found for {query}"
    return time.perf_counter() - started


def compare(docs: Path, scratch: Path) -> None:
    settings = Settings(scratch / "home")
    services = wire(settings)
    client = wire_client(LocalClient(services), settings)
    formats = FileFormats(settings.limits)
    Ingestion(client, formats, DEFAULT).add([DiskLocation(docs, settings.limits)])
    write_padding(scratch / "padding", passages_in(services))
    Ingestion(client, formats, DEFAULT).add([DiskLocation(scratch / "padding", settings.limits)])
    passages = passages_in(services)
    engines = (
        lambda query: client.search(None, query).results,
        *whoosh_over(passages, scratch),
    )

    medians = {}
    for query in chain(*QUERIES.values()):
        rounds = [[seconds(engine, query) for engine in engines] for _ in range(ROUNDS)]
        medians[query] = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{len(passages):,} passages; mean of each query's median, in ms")
    print(f"{'queries':10}{'Satchel':>10}{'Whoosh':>10}{'ratio':>8}{'highlighted':>14}{'ratio':>8}")
    for name, queries in (QUERIES | {"all": list(medians)}).items():
        columns = zip(*map(medians.get, queries), strict=True)
        ours, bare, marked = (1000 * statistics.mean(column) for column in columns)
        against = f"{bare:10.1f}{bare / ours:7.1f}x{marked:14.1f}{marked / ours:7.1f}x"
        print(f"{name:10}{ours:10.1f}{against}")


def main(docs: Annotated[Path, typer.Argument(help="Django's `docs` folder.")]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare(docs, Path(scratch))


if __name__ == "__main__":
    typer.run(main)
