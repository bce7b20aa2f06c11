import gc
import os
import shutil
import weakref
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from infrastructure.cache import MAPPED_BYTES, FileCache
from infrastructure.edition import LAYERS, edition
from projections.core.warm import Slot, Warm, Weighed
from tests.support import ROOT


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


def descriptors():
    gc.collect()
    return len(list(Path("/dev/fd").iterdir()))


def test_only_a_large_file_holds_a_descriptor_and_only_one_while_it_is_used(tmp_path):
    cache = FileCache(tmp_path, 10**9, "one")
    cache.put("small", {"bytes": np.ones(1000, np.uint8)})
    cache.put("large", {"bytes": np.ones(MAPPED_BYTES, np.uint8)})
    before = descriptors()

    held = [cache.get(key) for key in ("small", "large") * 10]
    assert (descriptors() - before, all(held)) == (1, True)
    held.clear()
    assert descriptors() - before == 0


def test_a_file_that_is_written_again_is_read_again_while_the_old_one_is_mapped(tmp_path):
    cache, held = FileCache(tmp_path, 10**9, "one"), []
    for byte in range(3):
        cache.put("key", {"bytes": np.full(MAPPED_BYTES, byte, np.uint8)})
        held.append(cache.get("key"))

    assert [arrays["bytes"][-1] for arrays in held] == [0, 1, 2]


def is_kept(warm, slot, version=None, size_bytes=1):
    """Whether it was there already. It is now."""
    new = object()
    return warm.keep(slot, version, lambda: Weighed(new, size_bytes)) is not new


def test_what_is_discarded_leaves_memory_too(tmp_path):
    cache = FileCache(tmp_path, 10**6, "one")
    named = [cache.named(name) for name in ("ours.old.", "ours.new.", "theirs.")]
    assert [is_kept(one, Slot("map")) for one in named] == [False] * 3

    cache.discard("ours.", but="ours.new.")

    assert [is_kept(one, Slot("map")) for one in named] == [False, True, True]


def test_what_is_made_during_a_discard_is_not_kept():
    warm = Warm(1000)

    def make():
        warm.discard(lambda name: name == "map")
        return Weighed("erased text", 1)

    assert warm.keep(Slot("map"), None, make) == "erased text"
    assert not is_kept(warm, Slot("map"))


def test_a_slot_keeps_the_versions_that_were_used_last():
    warm, slot = Warm(1000), Slot("map", versions=2)

    kept = [is_kept(warm, slot, version) for version in "abacab"]

    assert kept == [False, False, True, False, True, False]


def test_a_value_larger_than_the_limit_stays_warm_beside_the_others():
    warm, sizes = Warm(100), {"map": 5000, "pages": 60, "nodes": 40}

    for expected in (False, True):
        kept = [is_kept(warm, Slot(name), size_bytes=size) for name, size in sizes.items()]
        assert kept == [expected] * 3


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3), st.integers(1, 150)), min_size=20))
def test_all_but_the_largest_value_fit_the_limit(uses):
    warm, made = Warm(100), []
    for name, version, size in uses:

        def make(size=size):
            made.append(weakref.ref(value := np.zeros(size, np.uint8)))
            return Weighed(value, size)

        warm.keep(Slot(name, versions=2), version, make)

        alive = sorted(len(value()) for value in made if value() is not None)
        assert alive
        assert sum(alive[:-1]) <= 100


def test_a_change_to_any_file_of_the_package_changes_the_label_of_caches(tmp_path):
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, tmp_path / layer)
    assert edition.__wrapped__(tmp_path) == edition()

    with (tmp_path / "domain/errors.py").open("a") as file:
        file.write("# A comment\n")

    assert edition.__wrapped__(tmp_path) != edition()
