import pytest

TASK = "Rotate the refresh token"


def test_an_auditor_gets_answers_and_a_failed_check_exits_1(satchel, store, shop):
    first = store.pack(shop, TASK).selection
    second = store.pack(shop.edit("auth/tokens.py", "Swap a", "Exchange a"), TASK).selection

    def said(*arguments, **options):
        result = satchel(*arguments, **options)
        return result.returncode, result.stdout + result.stderr

    assert "changed map/shop/main" in said("diff", first, second)[1]
    assert said("runs", "given", "--repository=shop", "--path=auth/tokens.py")[1].count("run-") == 2
    erased = "found in shop: auth/tokens.py\nerased 3 blobs in workspace default\n"
    assert said("erase", "--containing=-", stdin="Swap a refresh\r\n") == (0, erased)
    assert said("replay", second)[0] == said("rebuild", "--audit")[0] == said("verify")[0] == 0
    status, text = said("replay", first)
    assert (status, "text has been erased since" in text) == (1, True)

    store.sql("UPDATE satchel_log SET state = CAST(state AS TEXT) WHERE rowid = 2")
    store.sql("DELETE FROM satchel_log WHERE rowid = 3")
    status, text = said("verify")
    assert (status, "position 3: the event is missing" in text) == (1, True)
    assert "position 2: the event cannot be read" in text


def test_a_check_that_looked_in_the_wrong_place_fails(satchel):
    assert "The store is empty" in satchel("verify").stderr
    assert "The store is empty" in satchel("export", "-").stderr
    satchel(
        "apply", "--org=acme", "-f-", stdin="workspace: shop\ncards: {c: {title: Private words}}"
    )

    assert "The store has: acme" in satchel("verify", "--org=acne").stderr
    assert (
        "Name one of: shop" in satchel("runs", "--workspace=x", env={"SATCHEL_ORG": "acme"}).stderr
    )
    missed = satchel("erase", "--org=acme", "--containing=Private words")
    assert (missed.returncode, "workspace 'default'" in missed.stderr) == (1, True)
    found = satchel.json("erase", "--org=acme", "--workspace=shop", "--containing=Private words")
    assert found["found_in"] == ["card/c"]


@pytest.mark.parametrize("command", ["export", "import"])
def test_the_local_store_is_never_taken_for_a_servers(satchel, command):
    result = satchel(command, "-", env={"SATCHEL_SERVER": "http://127.0.0.1:1"})

    assert (result.returncode, result.stdout) == (2, "")
