"""A store refuses an issuer-marked key in a map, whichever client sends it."""

import base64
from hashlib import sha256

import pytest

KEY = "ghp_" + "a1B2" * 9
ESCAPED = "".join(f"\\u{ord(letter):04x}" for letter in KEY)
TEXT = sha256(b"x = 1").hexdigest()

PLACES = {
    "text": ("token = 'KEY'", None),
    "facts": ('{"parts":[["variable","x",[1,1],[1,1],-1,"See KEY"]]}', TEXT),
    "facts with no parent": ('{"title":"KEY"}', None),
    "a repeated field": ('{"title":"KEY","title":""}', TEXT),
    "path": ('[["keys/KEY.txt",null,null,"binary"]]', None),
    "subject": (' [["abc",1,"Use\\bKEY",[]]]', None),
    "root": ('{"parsers":"KEY","files":[]}', None),
    "toml": ("[[tool]]\nname = 'KEY'", None),
}
CASES = [(place, KEY) for place in PLACES]
CASES += [(place, ESCAPED) for place in PLACES if place not in ("text", "toml")]


def blob(text, parent=None):
    return {"data": base64.b64encode(text.encode()).decode(), "parent": parent}


@pytest.mark.parametrize(("place", "key"), CASES, ids=lambda one: one[:20])
def test_a_key_is_refused_before_anything_is_stored(api, place, key):
    shape, parent = PLACES[place]
    hash = sha256((text := shape.replace("KEY", key)).encode()).hexdigest()

    said = api.refusal(422, "POST", "/blobs", blobs=[blob("x = 1"), blob(text, parent)])

    assert (hash in said, KEY in said) == (True, False)
    assert api.post("/blobs/missing", hashes=[TEXT, hash])["hashes"] == [TEXT, hash]


def test_satchels_own_client_is_never_refused(store, shop):
    files = {
        "plain.py": f"token = '{KEY}'",
        "escaped.json": f'{{"note": "{ESCAPED}"}}',
        f"keys/{KEY}.txt": "x",
    }
    shop.write(files).commit(f"Use {KEY}")
    for line in ("END", "BEGIN"):
        shop.commit(f"Read -----{line} PRIVATE KEY-----")

    report = store.index(shop)

    assert [(one.path, one.reason) for one in report.skipped] == [
        ("escaped.json", "secret"),
        ("keys/[masked].txt", "secret"),
    ]
    assert KEY.encode() not in store.everything_stored()
