"""Keeping a SQLite store on a network file system to one machine.

The write-ahead log's index is shared memory. Two machines would each have their own, and would
overwrite each other's commits.
"""

import socket
from contextlib import suppress
from pathlib import Path

from domain.errors import Unavailable

SHARED_FILE_SYSTEMS = (
    "nfs",
    "cifs",
    "smb",
    "afp",
    "afs",
    "webdav",
    "davfs",
    "ceph",
    "gluster",
    "lustre",
    "gpfs",
    "beegfs",
    "ocfs2",
    "gfs2",
    "fuse.",
    "macfuse",
    "osxfuse",
    *("9p", "virtiofs", "vboxsf", "prl_fs", "drvfs", "fakeowner"),  # a virtual machine's host
)
"""How the names of their types start."""


def claim(database: Path) -> None:
    """The first machine to open a store notes its name beside it. On a local disk, any may."""
    note, here = database.with_name(f"{database.name}.machine"), socket.gethostname()
    with suppress(OSError), note.open("x", encoding="utf-8") as file:
        file.write(here)
    try:
        if (holder := note.read_text("utf-8", "replace")) in (here, ""):
            return
        if (kind := _file_system(database)).startswith(SHARED_FILE_SYSTEMS):
            raise Unavailable(
                f"{database} is on a network file system ({kind}) and belongs to the machine "
                f"{holder!r}. A second machine would corrupt it. Set SATCHEL_HOME to a local "
                f"folder, or share a store through SATCHEL_DATABASE_URL. To move it here, stop "
                f"Satchel there and delete {note}."
            )
        note.write_text(here, "utf-8")
    except OSError as error:
        raise Unavailable(f"Cannot use {note}: {error.strerror}.") from error


def _file_system(path: Path) -> str:
    import psutil

    mounts = [
        one for one in psutil.disk_partitions(all=True) if path.is_relative_to(one.mountpoint)
    ]
    return max(reversed(mounts), key=lambda one: len(one.mountpoint)).fstype if mounts else ""
