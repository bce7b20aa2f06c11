"""Ids and other names are never rewritten, so one that holds a credential is refused."""

import pytest

KEY = "ghp_" + "q7Zp2Lx9Wd4Rt6Yb1Nc8Vm3Kj5Hg0Fs2Aa7B"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", f"/cards/{KEY}", {"title": "Rotate"}),
        ("PUT", "/workflows/default", {"repositories": [KEY]}),
        ("PUT", "/stations/default", {"grants": {"tools": [KEY]}}),
        ("PATCH", "/stations/default", {"grants": {"tools": [KEY]}}),
        ("POST", "/runs", {"card": "card", "refs": {"shop": KEY}}),
        ("POST", "/runs/run/finish", {"reason": f"auth:{KEY}"}),
        ("POST", "/runs/run/usage", {"model": KEY}),
        ("POST", "/runs/run/checkpoints", {"tools": [KEY]}),
    ],
)
def test_a_credential_in_a_name_is_refused(api, store, method, path, body):
    api.start(id="run")

    why = api.refusal(422, method, path, **body)

    assert ("credential" in why, KEY in why) == (True, False)
    assert KEY.encode() not in store.everything_stored()


def test_a_credential_in_a_files_name_leaves_the_file_out(store, shop):
    report = store.index(shop.write({f"keys/{KEY}.txt": "Mine."}).commit("Add it"))

    assert [(one.path, one.reason) for one in report.skipped] == [("keys/[masked].txt", "secret")]
    assert KEY.encode() not in store.everything_stored()


def test_text_that_its_mask_would_make_too_long_is_refused(api):
    title = "pwd=a1b2c3 ".ljust(1000, "x")

    assert "masked" in api.refusal(422, "PUT", "/cards/card", title=title)


@pytest.mark.parametrize("id", [".", "..", "a b"])
def test_a_bad_id_is_explained_in_words(api, id):
    assert "an id of letters" in api.refusal(422, "POST", "/runs", card="card", id=id)
