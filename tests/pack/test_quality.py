"""A guard on the ranking as a whole: model-written reports of faults in Satchel's own source."""

import shutil

import pytest

from application.evaluation import Case, accuracy, depth
from tests.support import ROOT, Repo, Store

LAYERS = ("domain", "projections", "application", "infrastructure", "api")
REPORTS = {
    "A Slack webhook URL in a comment is stored without being masked": (
        "domain/credentials/places.py"
    ),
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
    "Parser workers keep running after their parent is killed": "infrastructure/parsing/worker.py",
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


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, folder / "source" / layer, ignore=lambda *_: ["__pycache__"])
    return Store(folder / "home"), Repo(folder / "source")


def test_packs_lead_with_the_file_to_change(own):
    store, repo = own
    assert [path for path in REPORTS.values() if not (ROOT / path).is_file()] == []

    depths = {
        text: depth((item.path for item in store.pack(repo, text).items), Case("", "", "", (path,)))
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
