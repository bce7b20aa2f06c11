"""What a map's edges cannot show, so that a short answer is not taken for a complete one."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator

from domain.maps.version import File, Reason
from domain.text.paths import is_code, name_of
from projections.graph.queries.keyed_graph import KeyedGraph

NAMED_KINDS = 4

_UNREAD_SOURCE = (Reason.PARSE_FAILURE, Reason.NOT_CHECKED_OUT, Reason.TOO_LARGE, Reason.GENERATED)


def gaps_at(
    graph: KeyedGraph, regions: Iterable[Iterable[str]], matches_by_name: Callable[[str], bool]
) -> Iterator[str]:
    """For the files that a question is about. Each region is the keys that one name stands for."""
    paths = {path for region in regions for path in _files_of(graph, region)}
    parsed = {path for path in paths if graph.languages.get(path)}
    unparsed = paths - parsed
    if unparsed and (unparsed := unparsed - graph.linked_files):
        yield (
            f"The map has no edges for files that are read only as text: {_kinds(unparsed)}. "
            "Search for a name to find its uses."
        )
    languages = {graph.languages[path] for path in parsed}
    loose = {one for one in languages if matches_by_name(one) and one not in graph.mostly_certain}
    if loose:
        kinds = _kinds(path for path in parsed if graph.languages[path] in loose)
        yield (
            f"The map has only possible edges, matched by name, for most uses in {kinds}. "
            "Some may be wrong, and others missing."
        )


def unread_source(files: Iterable[File], asked: Container[str]) -> Iterator[str]:
    """For an empty answer, since a use may be in source that was never parsed."""
    by_reason: dict[Reason, list[str]] = {}
    for file in files:
        is_unread = file.reason in _UNREAD_SOURCE and is_code(file.path)
        if (
            file.reason
            and (is_unread or file.reason == Reason.NO_GRAMMAR)
            and file.path not in asked
        ):
            by_reason.setdefault(file.reason, []).append(file.path)
    if by_reason:
        groups = (f"{_kinds(paths)} ({reason})" for reason, paths in sorted(by_reason.items()))
        yield f"The map has no edges from other source: {'; '.join(groups)}."


def kind_of_file(path: str) -> str:
    """`*.zig`, or the name of a file that has no extension, or of a folder."""
    if path.endswith("/"):
        return f"{name_of(path[:-1])}/"
    stem, _, extension = name_of(path).rpartition(".")
    return f"*.{extension.lower()}" if stem else name_of(path)


def _kinds(paths: Iterable[str]) -> str:
    counts = sorted(Counter(map(kind_of_file, paths)).items(), key=lambda one: (-one[1], one[0]))
    named = [f"{count:,} {kind} file{'s' * (count > 1)}" for kind, count in counts[:NAMED_KINDS]]
    others = sum(count for _, count in counts[NAMED_KINDS:])
    return ", ".join(named) + f" and {others:,} more" * bool(others)


def _files_of(graph: KeyedGraph, keys: Iterable[str]) -> set[str]:
    """Prose and settings count only where there is no code: most folders have a README."""
    nodes = (graph.nodes[key] for key in keys if key in graph.nodes)
    paths = {node.path for node in nodes if node.path and node.kind in ("file", "symbol", "test")}
    return paths & graph.languages.keys() or paths
