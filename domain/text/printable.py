"""File names and arguments, which need not be UTF-8."""


def printable(name: str) -> str:
    """The name, with any bytes that are not UTF-8 written as escapes."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
