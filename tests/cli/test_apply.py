import pytest

from api.calls.declaration import batch_of
from api.calls.routes import run_batch
from domain.errors import Invalid, TooLarge
from domain.limits import Limits
from infrastructure.yaml_text import BadYaml, load_yaml
from tests.support import ROOT

FILE = ROOT / "examples" / "workspace.yaml"


def apply(store, text):
    return store.call(run_batch, batch_of(load_yaml(text, Limits()), None))


@pytest.mark.both_stores
def test_a_second_apply_changes_nothing_however_the_file_was_saved(satchel, tmp_path):
    (saved := tmp_path / "windows.yaml").write_text(
        FILE.read_text("utf-8"), "utf-16", newline="\r\n"
    )

    assert "saved stations/implement\n" in satchel("apply", "-f", FILE).stdout
    assert satchel("apply", "-f", saved).stdout == "Nothing to change.\n"


def test_a_file_with_one_fault_changes_nothing(store):
    with pytest.raises(Invalid, match=r"/stations/b.*'ghost'"):
        apply(store, "workspace: new\nstations: {a: {}, b: {worker: ghost}}")

    assert store.events() == []


def test_what_yaml_would_take_for_a_number_or_a_flag_can_be_an_id(store):
    done = apply(store, "cards:\n  007: {title: Bond}\n  no: {title: Norway}")

    assert [result["id"] for result in done.results[1:]] == ["007", "no"]


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cards: {a: {title: x}, a: {title: y}}", "line 1"),
        ("cards:\n\ta: 1", "line 2.*a tab"),
        ("workspace:\xa0shop\ncards: {}", "no-break space"),
        ("cardz: {}", "cardz"),
        ("cards: {a: {titel: x}}", "titel"),
        ('cards: {a: {title: "a\\0b"}}', "NUL"),
        ("- a list", "mapping"),
        ("[" * 70 + "]" * 70, "NESTING"),
        ("[" * 5000, "(?i)nesting"),
        (BOMB, "alias"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_by_its_cause(store, text, cause):
    with pytest.raises((BadYaml, Invalid, TooLarge), match=cause):
        apply(store, text)
