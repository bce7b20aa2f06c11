"""Where a repository was cloned from, in a form that every spelling of the address shares."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from application.checkouts.ports import Remote
from infrastructure.repository.git import Git

MOST_HOPS = 4
"""How far a clone of a clone is followed."""

_SECTION = re.compile(r'\s*\[\s*([\w.-]+)\s*(?:"(.*?)")?\s*\]')
_URL_SETTING = re.compile(r'\s*url\s*=\s*((?:"[^"]*"|[^#;"])*)', re.IGNORECASE)
_USER = r"(?:.*[^/]@)?"
"""Up to the last `@`, since people leave `/`, `:` and `@` in a password unescaped."""
_HOST = r"(\[[^\]]*\]|[^/:]+)"
_URL = re.compile(rf"(?!file:)[\w+.-]+://{_USER}{_HOST}(?::\d*)?([^?#]*)", re.IGNORECASE)
_SCP = re.compile(rf"(?![\w+.-]+://)(?:[^/]*@)?{_HOST}:(.*)")
_OF_ONE_PROTOCOL = re.compile(r"^(v3|scm)/|(?<=/)_git/")
"""Parts of a path that Azure DevOps and Bitbucket Server have over ssh or https alone."""


def remote_of(git: Git) -> Remote | None:
    """`origin`, or else the first remote. A clone of somebody's checkout has that checkout's."""
    for _ in range(MOST_HOPS):
        if not (url := _url_of(git)):
            return None
        if remote := _on_network(url):
            return remote
        typed = unquote(url.removeprefix("file://")) if url.startswith("file://") else url
        start = git.work_tree or git.directory
        folder = Path(os.path.realpath(start / os.path.expanduser(typed)))  # noqa: PTH111
        checkout = folder.parent if folder.name == ".git" else folder
        if not os.path.exists(checkout / ".git"):  # noqa: PTH110
            return Remote(None, _plain(str(folder)))
        git = Git(checkout / ".git", checkout, checkout)
    return None


def _url_of(git: Git) -> str | None:
    """The file is read here, because `git config` is not among the commands that may be run."""
    urls: dict[str, str] = {}
    remote = None
    for line in _configuration(git).splitlines():
        if section := _SECTION.match(line):
            remote = section[2] if section[1].lower() == "remote" else None
        if remote and (setting := _URL_SETTING.match(line, section.end() if section else 0)):
            urls.setdefault(remote, setting[1].strip().replace('"', ""))
    return urls.get("origin") or next(iter(urls.values()), None)


def _configuration(git: Git) -> str:
    with suppress(OSError):
        if (shared := git.common_directory) and (file := shared / "config").is_file():
            return os.fsdecode(file.read_bytes()).replace("\0", "")
    return ""


def _on_network(url: str) -> Remote | None:
    if not (address := _URL.match(url) or _SCP.match(url)):
        return None
    host = re.sub(r"^(ssh|altssh|www)\.", "", address[1].lower())
    return Remote(host, _OF_ONE_PROTOCOL.sub("", _plain(unquote(address[2]).lower())))


def _plain(path: str) -> str:
    return path.strip("/").removesuffix(".git").rstrip("/")
