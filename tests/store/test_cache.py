import os

import numpy as np

from infrastructure.cache import FileCache


def test_arrays_come_back_as_they_were_put(tmp_path):
    arrays = {"odd": np.arange(3, dtype=np.int8), "none": np.zeros((0, 5)), "table": np.eye(3).T}
    FileCache(tmp_path, 10**6, "one").put("key", arrays)

    found = FileCache(tmp_path, 10**6, "one").get("key")

    assert {k: (v.dtype, v.tolist()) for k, v in found.items()} == {
        k: (v.dtype, v.tolist()) for k, v in arrays.items()
    }
    assert FileCache(tmp_path, 10**6, "another edition").get("key") is None


def test_what_was_used_longest_ago_makes_room(tmp_path):
    cache, kilobyte = FileCache(tmp_path, 2500, "one"), {"bytes": np.zeros(1000, np.uint8)}
    for age, key in enumerate(("used", "unused")):
        cache.put(key, kilobyte)
        os.utime(tmp_path / f"{key}-one", (age, age))
    cache.get("used")

    cache.put("new", kilobyte)

    assert [key for key in ("used", "unused", "new") if cache.get(key)] == ["used", "new"]
