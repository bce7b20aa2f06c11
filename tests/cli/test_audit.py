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
    assert said("erase", "--containing=-", stdin="Swap a refresh\r\n") == (0, "erased 3 blobs\n")
    assert said("replay", second)[0] == said("rebuild", "--audit")[0] == said("verify")[0] == 0
    status, text = said("replay", first)
    assert (status, "text has been erased since" in text) == (1, True)

    store.sql("DELETE FROM events WHERE rowid = 3")
    status, text = said("verify")
    assert (status, "position 3: the event is missing" in text) == (1, True)


@pytest.mark.parametrize("command", ["export", "import"])
def test_the_local_store_is_never_taken_for_a_servers(satchel, command):
    result = satchel(command, "-", env={"SATCHEL_SERVER": "http://127.0.0.1:1"})

    assert (result.returncode, result.stdout) == (2, "")
