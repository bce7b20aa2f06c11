"""Packs of a frozen corpus. They change only with the rule's number, and must stay good."""

import pytest

from application.packs.evaluation import Case, accuracy, depth
from domain.packs.weights import RULE
from tests.golden.recorded import assert_as_recorded, frozen_corpus
from tests.support import Store

REPORTS = {
    "A Slack webhook URL in a comment is stored without being masked": "domain/secrets.py",
    "Minified bundles are parsed as if written by hand": "infrastructure/repository/triage.py",
    "The cache grows past its limit\nOld files are never evicted.": "infrastructure/cache.py",
    "A heading inside a fenced code block starts a new passage": "domain/passages.py",
    "Words with accents do not match the same words without them": "domain/words.py",
    "Files under `benches/` count as source code, not as samples": "domain/paths.py",
    "Relative imports with two dots resolve to the wrong Python package": (
        "infrastructure/languages/python.py"
    ),
    "tsconfig `extends` is ignored when it names a package": "infrastructure/languages/tsconfig.py",
    "Members of a Cargo workspace are not found": "infrastructure/languages/rust.py",
    "One crashing file makes the whole batch a parse failure": "infrastructure/parsing/pool.py",
    "Parser workers keep running after their parent is killed": "infrastructure/processes.py",
    "Prisma models with @@map get the wrong table": "infrastructure/frameworks/prisma.py",
    "A method inherited from a base class in another file gets no edge": (
        "projections/graph/names.py"
    ),
    "After one edit, every file is linked again": "projections/graph/links.py",
    "Small segments pile up and are never folded together": "projections/index.py",
    "The word Exception in an answer is taken for a citation": "domain/pack/candidate.py",
    "Java stack frames in a task are not recognised": "domain/pack/task.py",
    "Hubs pass on too much weight in the second hop": "domain/pack/walk.py",
    "A symbol's source is admitted although it overlaps another item": "domain/pack/admission.py",
    "Two checkouts in folders of the same name share one workflow": "application/local.py",
    "A symbolic link to a folder is followed out of the working tree": (
        "infrastructure/repository/working_tree.py"
    ),
    "A YAML file with many aliases uses all the memory": "infrastructure/yaml_text.py",
    "Wrong message\nI get: The task is empty. Say in a few words what is to be done.": (
        "application/local.py"
    ),
    'Crash on start\n  File "/opt/satchel/infrastructure/word_vectors.py", line 1, in _weights': (
        "infrastructure/word_vectors.py"
    ),
}
"""Model-written reports of faults in that corpus, each with the file to change."""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    return Store(folder / "home"), frozen_corpus(folder / "source")


@pytest.fixture(scope="module")
def packs(own):
    store, repo = own
    return {text: store.pack(repo, text) for text in REPORTS}


def test_packs_of_code_change_only_with_the_rule(packs):
    def summary(text, pack):
        first = "".join(f"  {one.form} {one.label}\n" for one in pack.items[:5])
        return f"{text!r}\n  {pack.hash[:16]}, {len(pack.items)} items\n{first}"

    assert_as_recorded("code-packs", RULE, "".join(map(summary, packs, packs.values())))


def test_a_pack_with_every_kind_of_item_changes_only_with_the_rule(api, store, shop, clock):
    store.index(shop)
    then = {"occurred_at": clock.ago(days=3)}
    decision = "---\ntype: decision\nstatus: accepted\n---\nRotate a refresh token on each use."
    api.put("/sources/rule", title="Rotation", path="decisions/rotation.md", text=decision)
    api.put("/sources/notes", title="Kickoff", text="An expired refresh token logs people out.")
    api.put(
        "/nodes/sso", name="Single sign-on", edges=[{"repository": "shop", "key": "auth/tokens.py"}]
    )
    api.put("/incidents/down", title="Logins fail", component="auth", severity=2, **then)
    api.put("/cards/card", title="Rotator.rotate keeps an expired refresh token", workflow="shop")
    api.put("/pull-requests/1", repository="shop", files=["auth/vault.py"], card="card", **then)

    pack = api.post(f"{api.start()}/selections")

    assert {"page", "knowledge", "symbol", "test", "edge", "incident"} <= {
        item["kind"] for item in pack["items"]
    }
    assert_as_recorded("mixed-pack", RULE, pack["block"])


def test_packs_lead_with_the_file_to_change(packs):
    depths = {
        text: depth((item.path for item in packs[text].items), Case("", "", "", (path,)))
        for text, path in REPORTS.items()
    }

    found = accuracy(list(depths.values()))
    assert found[1] >= 75, depths
    assert found[5] >= 90, depths


@pytest.mark.parametrize(
    "task", ["bake a chocolate cake with frosting", "water the tomato plants every morning"]
)
def test_a_word_or_two_in_common_is_no_match(own, task):
    store, repo = own

    assert store.pack(repo, task).items == ()
