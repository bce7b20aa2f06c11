import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from application.runs.checkpoints import Cancel, cancel
from tests.support import Repo, Store

TASK = "Rotator.rotate forgets the refresh token and the invoice"


def essence(pack):
    return pack.block, pack.items, pack.omitted


def test_the_hash_seed_changes_nothing(satchel, shop, tmp_path):
    packs = [
        satchel.json(
            *("pack", TASK, "--repo", shop.path, "--today", "2025-01-10"),
            env={"PYTHONHASHSEED": seed, "SATCHEL_HOME": str(tmp_path / seed)},
        )
        for seed in ("0", "1", "4242")
    ]

    assert len(packs[0]["items"]) > 3
    assert packs[0] == packs[1] == packs[2]


def delete(path):
    path.unlink()


def truncate(path):
    path.write_bytes(path.read_bytes()[:1001])


def scribble(path):
    data = path.read_bytes()
    start = 0 if path.name.startswith("models") else len(data) // 2
    path.write_bytes(data[:start] + b"\xa5" * 24 + data[start + 24 :])


@pytest.mark.parametrize("harm", [delete, truncate, scribble])
def test_lost_or_damaged_read_models_are_built_again(satchel, shop, harm):
    before = satchel.json("pack", TASK, "--repo", shop.path), satchel.json("runs")
    for path in (satchel.home / "cache").rglob("*"):
        if path.is_file():
            harm(path)

    assert (satchel.json("pack", TASK, "--repo", shop.path), satchel.json("runs")) == before


def test_an_index_kept_up_through_edits_equals_one_built_afresh(tmp_path):
    repo, kept = Repo(tmp_path / "shop").write_shop(), Store(tmp_path / "kept")
    paths = ["auth/__init__.py", "auth/vault.py", "auth/extra.py", "billing/invoices.py"]
    texts = [
        None,
        "from auth.extra import *\nfrom auth.vault import *\n",
        "from auth import Vault\ndef invoice(token):\n    return Vault.forget(token)\n",
        "class Base:\n    def forget(self): 'the token'\nclass Vault(Base): pass\n",
        "import auth.extra\nclass Vault(auth.extra.Base):\n    def refresh(self): self.forget()\n",
    ]

    @settings(max_examples=12)
    @given(st.dictionaries(st.sampled_from(paths), st.sampled_from(texts), min_size=1, max_size=2))
    def check(edits):
        for path, text in edits.items():
            repo.write({path: text or ""})
            if text is None:
                (repo.path / path).unlink()
        shutil.rmtree(tmp_path / "fresh", ignore_errors=True)

        pack = kept.pack(repo, TASK)
        kept.call(cancel, Cancel(pack.run))  # or the same block would come with its first scores

        assert essence(pack) == essence(Store(tmp_path / "fresh").pack(repo, TASK))

    check()
