"""What a script's `#!` line says that it is written in."""

import re

INTERPRETERS = {
    ".py": ("python", "pythonw", "pypy", "uv"),
    ".js": ("node", "nodejs", "zx"),
    ".ts": ("deno", "bun", "tsx", "ts-node"),
    ".rb": ("ruby", "jruby"),
    ".php": ("php",),
    ".lua": ("lua", "luajit", "resty"),
    ".sh": ("sh", "bash", "dash", "ash", "ksh", "mksh", "zsh"),
    ".bats": ("bats",),
    ".swift": ("swift",),
    ".scala": ("scala", "scala-cli", "amm"),
    ".kts": ("kotlin", "kscript"),
    ".dart": ("dart",),
    ".exs": ("elixir",),
    ".pl": ("perl",),
}
"""The programs that run each kind of file, without their versions."""

_EXTENSIONS = {name: extension for extension, names in INTERPRETERS.items() for name in names}
_FIRST_LINE = re.compile(r"#!(?!\[)(.{0,256})")


def interpreter_of(text: str) -> str:
    """The first known program on the `#!` line, which may follow `env -S` or `poetry run`."""
    line = _FIRST_LINE.match(text)
    names = (
        (word.rpartition("/")[2].rstrip("0123456789.") for word in line[1].split()) if line else ()
    )
    return next((name for name in names if name in _EXTENSIONS), "")


def script_extension(text: str) -> str:
    """The extension that a script would have. '' for any other text."""
    return _EXTENSIONS.get(interpreter_of(text), "")
