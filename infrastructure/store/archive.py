"""A whole store as one file: gzip around lines of JSON, each a row exactly as it is stored."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import IO, Any, cast

import msgspec
from msgspec import Struct

from domain.errors import Conflict, Invalid, Refusal
from infrastructure.store import blobs, keys, log, schema
from infrastructure.store.database import SqlDatabase
from projections.packs.index import Progress

LINE_BYTES = 2**28
FLUSH_BYTES = 2**23


class _Line(Struct, array_like=True, forbid_unknown_fields=True):
    pass


class _Start(_Line, tag="satchel-export"):
    format: int
    rows: int


class _Event(_Line, tag="event"):
    position: int
    originator_id: str
    originator_version: int
    topic: str
    state: bytes
    organization: str
    hash: str


class _Blob(_Line, tag="blob"):
    organization: str
    workspace: str
    hash: str
    parent: str | None
    body: bytes | None


class _Key(_Line, tag="key"):
    key: str
    request: str
    position: int


class _Setback(_Line, tag="setback"):
    position: int


class _Outcome(_Line, tag="outcome"):
    """An idempotency key, as format 1 had it."""

    key: str
    request: str
    read_position: int
    write_position: int
    time: str


class _End(_Line, tag="end"):
    sha256: str
    """Of every line before this one."""


_TABLES: dict[type[_Line], tuple[str, str]] = {
    _Event: (log.TABLE, log.INSERT),
    _Setback: (log.SETBACKS, log.INSERT_SETBACK),
    _Blob: (blobs.TABLE, blobs.INSERT),
    _Key: (keys.TABLE, keys.INSERT),
}
_decode = msgspec.json.Decoder(_Start | _Event | _Setback | _Blob | _Key | _Outcome | _End).decode


class Unsound(Refusal):
    def __init__(self, why: str) -> None:
        super().__init__(f"The export is damaged or cut short: {why}. Nothing was imported.")


def export(database: SqlDatabase[Any], file: IO[bytes], progress: Progress) -> int:
    """Write the store as it is at one moment, while others go on writing. Gives the rows."""
    checksum = sha256()
    with database.snapshot(), gzip.GzipFile("", "wb", 3, file, mtime=0) as out:

        def write(line: _Line) -> None:
            checksum.update(data := msgspec.json.encode(line) + b"\n")
            out.write(data)

        total = sum(database.query(f"SELECT COUNT(*) FROM {t}")[0][0] for t, _ in _TABLES.values())
        write(_Start(schema.FORMAT, total))
        rows = (
            shape(*row)
            for shape, (table, _) in _TABLES.items()
            for row in database.scan(f"SELECT * FROM {table} ORDER BY 1")
        )
        for done, line in enumerate(rows, 1):
            write(line)
            progress("Exporting", done, total)
        write(_End(checksum.hexdigest()))
    return int(total)


def restore(
    database: SqlDatabase[Any], file: IO[bytes], check: Callable[[], None], progress: Progress
) -> int:
    """Fill an empty store in one transaction, which `check` can still call off."""
    with database.writing(patient=True):
        if database.query(f"SELECT 1 FROM {log.TABLE} LIMIT 1"):
            raise Conflict("The store is not empty. Import into a new SATCHEL_HOME or database.")
        lines = _lines(file)
        if not isinstance(start := next(lines)[0], _Start):
            raise Invalid("That is not an export of Satchel's.")
        if start.format > schema.FORMAT:
            raise Refusal(f"The export has format {start.format}. Upgrade Satchel.")
        position = waiting = 0
        for done, (line, size) in enumerate(lines, 1):
            if isinstance(line, _Start) or (isinstance(line, _Event) and line.position <= position):
                raise Unsound(f"row {done} is out of order")
            position = line.position if isinstance(line, _Event) else position
            database.defer(_TABLES[type(line)][1], msgspec.structs.astuple(line))
            if (waiting := waiting + size) > FLUSH_BYTES:
                database.flush()
                waiting = 0
            progress("Importing", done, start.rows)
        check()
    return start.rows


def _lines(file: IO[bytes]) -> Iterator[tuple[_Line, int]]:
    """Each line but the last, with its size. It ends well only if the checksum is right."""
    checksum, stream = sha256(), gzip.GzipFile("", "rb", fileobj=file)
    try:
        while data := stream.readline(LINE_BYTES):
            if isinstance(line := _decode(data), _End):
                if line.sha256 != checksum.hexdigest() or stream.read(1):
                    raise Unsound("its checksum is wrong")
                return
            checksum.update(data)
            if isinstance(line, _Outcome):
                line = _Key(line.key, line.request, line.write_position)
            yield cast("_Line", line), len(data)
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise Unsound(str(error).rstrip(".")) from error
    raise Unsound("it has no end")
