"""Comparing a read model with one built beside it, and mending it, in little memory."""

from collections import Counter
from collections.abc import Collection, Iterator
from hashlib import sha256
from typing import NamedTuple

import msgspec
import numpy as np

from domain.packs.corpus import Field
from projections.packs.index import Indexed
from projections.sql.database import Database, Row

STRETCH = 1000
"""Rows are compared by stretches of this many positions."""

Sums = Counter[int]


class Table(NamedTuple):
    """One organization's rows. Each has the position of the event that made it."""

    database: Database
    name: str
    organization: str

    def sums(self) -> Sums:
        """For each stretch, a sum that does not depend on the order of its rows."""
        sums: Sums = Counter()
        encode = msgspec.msgpack.Encoder().encode
        statement = f"SELECT * FROM {self.name} WHERE organization = ?"
        for row in self.database.scan(statement, self.organization):
            sums[(row[2] or 0) // STRETCH] += hash(encode(row))
        return sums

    def rows(self, stretches: Collection[int]) -> Iterator[Row]:
        return self.database.scan(f"SELECT * {self._within(stretches)}", self.organization)

    def copy(self, other: "Table", stretches: Collection[int]) -> None:
        self.database.execute(f"DELETE {self._within(stretches)}", self.organization)
        for count, row in enumerate(other.rows(stretches), 1):
            self.database.defer(f"INSERT INTO {self.name} VALUES (?{', ?' * (len(row) - 1)})", row)
            if count % STRETCH == 0:
                self.database.flush()

    def _within(self, stretches: Collection[int]) -> str:
        numbers = ", ".join(f"{one:d}" for one in stretches)
        return f"""FROM {self.name} WHERE organization = ?
            AND COALESCE(position, 0) / {STRETCH} IN ({numbers})"""


def differing(one: Sums, other: Sums) -> list[int]:
    return sorted(
        stretch for stretch in one.keys() | other.keys() if one[stretch] != other[stretch]
    )


def fingerprints(indexed: Indexed) -> dict[str, str]:
    """A hash of each part of a view, which does not depend on how its segments are laid out."""
    view = indexed.view
    parts: dict[str, list[np.ndarray]] = {
        "files": [np.frombuffer(msgspec.json.encode(view.files), np.uint8)],
        "nodes": list(view.nodes),
        "edges": list(view.edges),
        "topics": [topics := np.zeros(len(view), np.int64)],
    }
    for nodes, (terms, offsets) in view.topics(np.arange(len(view))):
        np.add.at(topics, nodes.repeat(np.diff(offsets)), terms)
    for field in Field:
        held = [segment.postings[field].terms for segment in view.segments]
        terms = np.unique(np.concatenate([np.zeros(0, np.int64), *held]))
        sums = np.zeros(len(view), np.int64)
        for hits in view.look_up(field, terms):
            np.add.at(sums, hits.row, terms[hits.term] * hits.times)
        parts[f"postings of {field}"] = [sums, view.lengths(field)]
    return {
        name: sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
        for name, arrays in parts.items()
    }
