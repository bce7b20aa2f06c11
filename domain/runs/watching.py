"""All that one run watches. Adding to it, or looking in it, costs the same however much it has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from domain.runs.succession import PageWatch
from domain.runs.watch import Watch

_NO_READERS: HashTrieMap[tuple[str, str], PageWatch] = HashTrieMap()


class Watching(Struct, frozen=True):
    checked: int
    """Nothing up to this position changed any of it, so a check reads only later events."""
    by_stream: HashTrieMap[str, tuple[Watch, ...]] = HashTrieMap()
    by_name: HashTrieMap[str, HashTrieMap[tuple[str, str], PageWatch]] = HashTrieMap()
    """Under each name, by page and agent."""

    def __iter__(self) -> Iterator[Watch]:
        return self.of(sorted(self.by_stream))

    def of(self, streams: Iterable[str]) -> Iterator[Watch]:
        return (watch for stream in streams for watch in self.by_stream.get(stream, ()))

    def pages_named(self, names: Iterable[str]) -> Iterator[PageWatch]:
        for name in names:
            readers = self.by_name.get(name, _NO_READERS)
            yield from (readers[key] for key in sorted(readers))

    def covers(self, new: Watch | PageWatch) -> bool:
        """Whether the same thing is watched from as early already."""
        if isinstance(new, PageWatch):
            known = self.by_name.get(new.name, _NO_READERS).get((new.page, new.agent))
            return known is not None and known.since <= new.since
        same = (old for old in self.of([new.stream]) if old.fields == new.fields)
        return any(old.since <= new.since for old in same)

    def adding(self, watches: Iterable[Watch | PageWatch]) -> Watching:
        checked, by_stream, by_name = self.checked, self.by_stream, self.by_name
        for new in watches:
            checked = min(checked, new.since)
            if isinstance(new, PageWatch):
                readers = by_name.get(new.name, _NO_READERS)
                by_name = by_name.insert(new.name, readers.insert((new.page, new.agent), new))
            else:
                by_stream = by_stream.insert(new.stream, (*by_stream.get(new.stream, ()), new))
        return Watching(checked, by_stream, by_name)

    def renewed(self, position: int) -> Iterator[Watch | PageWatch]:
        """The same things, as if they had all been read at this position."""
        pages = self.pages_named(sorted(self.by_name))
        yield from (replace(watch, since=position) for watch in self)
        yield from (replace(page, since=position) for page in pages)

    def found_current(self, position: int) -> Watching:
        return replace(self, checked=position)
