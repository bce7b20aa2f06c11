"""Code that a card's comments name counts as named."""

import pytest

from domain.packs import weights
from domain.runs.brief import COMMENTS


@pytest.fixture
def run(api, store, shop):
    store.index(shop)
    api.put("/workflows/default", repositories=["shop"])
    api.put("/cards/card", title="Customers are unhappy on Mondays", workflow="default")
    return api.start("card")


def comment(api, id, text):
    api.put(f"/cards/card/comments/{id}", text=text)


def given(api, run):
    return [item["name"] for item in api.post(f"{run}/selections")["items"]]


@pytest.mark.parametrize(
    "text",
    [
        "I think it is in invoice_total, somewhere.",
        "Have a look at billing/invoices.py",
        'File "/srv/billing/invoices.py", line 3, in invoice_total',
    ],
)
def test_code_that_a_comment_names_leads(api, run, text):
    assert given(api, run) == []

    comment(api, "hint", text)

    assert given(api, run)[0] == "invoice_total"


def test_the_other_words_of_a_comment_do_not_count(api, run):
    comment(api, "chat", "Add up an invoice, less its discount. Or rotate, e.g. no_such_thing().")

    assert given(api, run) == []


@pytest.mark.both_stores
def test_a_later_comment_neither_supersedes_the_run_nor_changes_a_replay(api, run):
    comment(api, "first", "See invoice_total")
    first = api.post(f"{run}/selections")

    comment(api, "first", "See `Vault.forget`")
    comment(api, "second", "And Rotator.issue")

    assert api.post(f"{run}/checkpoints")["verdict"] == "current"
    assert api.post(f"{run}/selections")["hash"] != first["hash"]
    assert api.get(f"/selections/{first['selection']}/replay")["identical"]


def test_only_the_comments_that_the_brief_holds_are_read(api, run):
    comment(api, "oldest", "See invoice_total")
    for number in range(COMMENTS - 1):
        comment(api, f"later{number}", "Agreed.")
    assert "invoice_total" in given(api, run)

    comment(api, "last", "Agreed.")

    assert given(api, run) == []


def test_a_long_comment_is_read_in_part_and_does_not_hide_an_earlier_one(api, run):
    comment(api, "hint", "See invoice_total")
    comment(api, "log", "noise " * weights.COMMENTS_CHARACTERS + "Vault.forget")

    names = given(api, run)

    assert "invoice_total" in names
    assert "Vault.forget" not in names
