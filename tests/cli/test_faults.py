import json
import os
import signal
import sqlite3
import time
from contextlib import closing, suppress

import pytest

TASK = "Rotate the refresh token"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_blobs(home):
    uri = f"{(home / 'satchel.db').as_uri()}?mode=ro"
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(uri, uri=True)) as database:
        return database.execute("SELECT 1 FROM satchel_blobs LIMIT 1").fetchall()


def test_four_processes_on_an_empty_store_all_succeed_and_record_one_selection(satchel, shop):
    processes = [satchel.start("pack", TASK, "--format=json", cwd=shop.path) for _ in range(4)]
    outputs = [process.communicate() for process in processes]

    assert [process.returncode for process in processes] == [0] * 4, outputs
    assert len({json.loads(stdout)["selection"] for stdout, _ in outputs}) == 1
    assert [run["selections"] for run in satchel.json("runs")["items"]] == [1]


@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_an_interrupted_index_leaves_a_store_that_works(satchel, shop, stop):
    filler = f"    '{'padding ' * 20}'\n" * 200
    shop.write({f"lib/m{n}.py": f"def f{n}():\n{filler}    pass\n" for n in range(200)})

    with satchel.start("pack", TASK, cwd=shop.path, start_new_session=True) as process:
        wait_until(lambda: has_blobs(satchel.home))
        if stop == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does, workers included
        # The pipes close only once the parser's workers have ended too.
        stdout, stderr = process.communicate(timeout=60)

    assert (process.returncode, stdout) == (-9 if stop == "kill" else 130, "")
    assert "Traceback" not in stderr
    assert satchel.json("pack", TASK, cwd=shop.path)["items"][0]["path"] == "auth/tokens.py"
