"""A save says what it masked, and an edit within masked text is still an edit."""

import pytest

pytestmark = pytest.mark.both_stores

OLD, NEW = "Zx81kQp40vLm", "Hn57wRt92cYe"


def describing(password):
    return {"title": "Log in", "description": f"Use staging.\npassword: {password}\nThen go on."}


def test_a_save_says_what_it_masked(api):
    [warning] = api.put("/cards/card", **describing(OLD))["warnings"]

    assert "`description`" in warning
    assert "password: " in warning
    assert OLD not in warning
    assert api.put("/cards/plain", title="Log in")["warnings"] == []


@pytest.mark.parametrize(
    "body", [describing, lambda password: {"title": "Log in", "fields": {"password": password}}]
)
def test_another_credential_in_the_same_place_supersedes_the_run(api, store, body):
    api.put("/cards/card", **body(OLD))
    run = api.start()
    api.put("/cards/card", **body(OLD))
    api.patch("/cards/card", labels=["urgent"])
    api.put("/cards/card", **api.get("/cards/card"))
    api.patch("/cards/card", **body(OLD))
    assert api.post(f"{run}/checkpoints")["verdict"] == "current"

    api.put("/cards/card", **body(NEW))

    assert api.post(f"{run}/checkpoints")["verdict"] == "superseded"
    assert not any(one.encode() in store.everything_stored() for one in (OLD, NEW))


def test_so_does_another_credential_in_an_approved_note(api):
    assert api.post("/memories", id="note", text=f"password: {OLD}")["warnings"]
    api.post("/memories/note/approve")
    run = api.start()
    api.patch("/memories/note", text=f"password: {OLD}")
    assert api.post(f"{run}/checkpoints")["verdict"] == "current"

    assert api.patch("/memories/note", text=f"password: {NEW}")["warnings"]

    assert api.post(f"{run}/checkpoints")["verdict"] == "superseded"
