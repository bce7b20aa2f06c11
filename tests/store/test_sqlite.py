"""What keeps SQLite's files whole."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from filelock import FileLock, Timeout

from api.wiring import open_store
from domain.errors import Unavailable
from tests.support import Store


def test_a_commit_reaches_the_drive_on_macos_too(store):
    database = open_store(store.settings).database

    assert database.query("PRAGMA fullfsync") == [(1,)]
    assert database.query("PRAGMA synchronous") == [(2,)]


def test_no_checkpoint_runs_beside_a_write(store):
    database, other = open_store(store.settings).database, FileLock(store.home / "satchel.db.lock")

    with database.writing(), pytest.raises(Timeout):
        other.acquire(timeout=0)
    with open_store(store.settings).database.snapshot():
        database.scrub(wait=False)
    with held_by_another_process(other.lock_file), pytest.raises(Unavailable):
        database.scrub(wait=False)


@contextmanager
def held_by_another_process(path):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(["flock", path, "sh", "-c", "echo; cat"], **pipes) as holder:
        holder.stdout.readline()
        yield


def test_a_store_on_a_local_disk_opens_after_the_machine_is_renamed(store):
    note = store.home / "satchel.db.machine"
    note.write_text("old-name")

    Store(store.home)

    assert note.read_text() == socket.gethostname()


def test_a_store_on_a_network_file_system_opens_on_one_machine_only(tmp_path, monkeypatch):
    share = type("Mount", (), {"mountpoint": str(tmp_path), "fstype": "nfs4"})
    monkeypatch.setattr("psutil.disk_partitions", lambda all: [share])  # a test cannot serve NFS
    Store(tmp_path)
    Store(tmp_path)
    (note := tmp_path / "satchel.db.machine").write_text("another")

    with pytest.raises(Unavailable, match=r"\(nfs4\) and belongs to the machine 'another'"):
        Store(tmp_path)

    note.unlink()
    Store(tmp_path)


def overwrite(cache):
    """From another process: closing one of its files in this one would drop SQLite's locks."""
    script = 'for f in models.db*; do yes | head -c $(wc -c <"$f") | dd of="$f" conv=notrunc; done'
    subprocess.run(["sh", "-c", script], cwd=cache, check=True, capture_output=True)


@pytest.mark.parametrize("damage", [overwrite, shutil.rmtree])
def test_a_server_builds_damaged_read_models_again_with_no_restart(served, satchel, damage):
    _, api = served
    api.start("before")
    api.get("/runs")

    damage(satchel.home / "cache")
    api.start("after")

    assert [one["card"] for one in api.get("/runs")["items"]] == ["after", "before"]
    assert api.post("/v1/read-models/audit")["identical"]
    assert len(satchel.json("runs")["items"]) == 2
