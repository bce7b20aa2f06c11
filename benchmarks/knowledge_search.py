"""Search against a plain Whoosh index of the same passages, in one run.

    python -m benchmarks.knowledge_search DOCS [MORE...]

The queries are about Django, so DOCS is meant to be its `docs` folder. Satchel's time is a whole
search: permissions, ranking, highlights and hints. Whoosh's is a query on an open searcher, and
fetching ten stored passages.
"""

import argparse
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

from api.desk import Desk
from api.ingest import Ingestion
from api.local import LocalClient
from api.settings import Settings
from api.wiring import wire
from domain.identity import DEFAULT
from domain.knowledge import SOURCE
from domain.log import Scope
from domain.system_map import File
from projections.catalog import Filter
from projections.documents import documents
from projections.index import unobserved

ROUNDS = 7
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


def whoosh_over(passages: list[str], folder: str) -> Callable[[str], list[str]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from whoosh import analysis, fields, index, qparser

    schema = fields.Schema(text=fields.TEXT(analysis.StemmingAnalyzer(), stored=True))
    stored = index.create_in(folder, schema)
    with stored.writer() as writer:
        for text in passages:
            writer.add_document(text=text)
    searcher, parser = stored.searcher(), qparser.QueryParser("text", schema, group=qparser.OrGroup)
    # To Whoosh a question mark is a wildcard, which would slow it unfairly.
    return lambda query: [hit["text"] for hit in searcher.search(parser.parse(query.rstrip("?")))]


def seconds(search: Callable[[str], object], query: str) -> float:
    started = time.perf_counter()
    assert search(query), f"nothing found for {query}"
    return time.perf_counter() - started


def main(folders: list[Path], home: str) -> None:
    settings = Settings(Path(home))
    services, scope = wire(settings), Scope(DEFAULT, DEFAULT)
    desk = Desk(LocalClient(services), settings, DEFAULT, unobserved)
    Ingestion(desk, DEFAULT).add(folders)
    entries = services.catalog.entities(scope, services.log.head(), SOURCE.name, Filter())
    files = [File(entry.id, entry.text, entry.facts) for entry in entries]
    passages = [
        "\n".join(lines[part.lines[0] - 1 : part.lines[1]])
        for _, text, facts in documents(services.blobs(scope), files)
        for lines in [text.split("\n")]
        for part in facts.parts
    ]
    engines = (lambda query: desk.search(None, query).results, whoosh_over(passages, home))
    print(f"{len(files):,} documents, {len(passages):,} passages; mean of each query's median")
    print(f"{'queries':10}{'Satchel ms':>12}{'Whoosh ms':>12}{'ratio':>8}")
    timed = {
        query: [[seconds(engine, query) for engine in engines] for _ in range(ROUNDS)]
        for queries in QUERIES.values()
        for query in queries
    }
    for name, queries in (QUERIES | {"all": list(timed)}).items():
        ours, theirs = (
            statistics.mean(statistics.median(one[side] for one in timed[q]) for q in queries)
            for side in (0, 1)
        )
        print(f"{name:10}{1000 * ours:12.1f}{1000 * theirs:12.1f}{theirs / ours:7.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    with tempfile.TemporaryDirectory() as home:
        main(parser.parse_args().folders, home)
