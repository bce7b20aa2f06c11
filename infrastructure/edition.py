"""Labelling what is derived with the code that derived it, so no upgrade leaves it stale."""

from pathlib import Path

from domain.identity import digest


def edition_of(*sources: str) -> str:
    """A name for the present state of these files and folders of Satchel's own source."""
    root = Path(__file__).parent.parent
    places = [root / source for source in sources]
    files = [file for place in places for file in (place, *sorted(place.rglob("*")))]
    code = (file.read_bytes() for file in files if file.suffix in (".py", ".scm"))
    return digest(b"".join(code).replace(b"\r\n", b"\n"))[:12]
