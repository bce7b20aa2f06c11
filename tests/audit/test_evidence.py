import json
import re
import subprocess
import sys
from base64 import b64decode, b64encode

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import SSlibKey

from tests.support import ROOT


@pytest.fixture
def run(api):
    api.put("/sources/note", title="Note", text="Rotate the refresh token.")
    api.patch("/stations/default", grants={"commits": True})
    run, other = api.start(), api.start("other", "Another matter")
    api.post(f"{run}/briefs")
    api.post(f"{other}/briefs")
    api.post(f"{run}/publish", action="commit", commit="a" * 40)
    return run


def with_a_byte_changed(envelope):
    payload = b64decode(envelope["payload"]).replace(b"Rotate", b"Rotato", 1)
    return envelope | {"payload": b64encode(payload).decode()}


@pytest.mark.both_stores
def test_securesystemslib_accepts_it_until_a_byte_changes(api, run):
    envelope, public = api.get(f"{run}/evidence"), api.get("/v1/evidence-key")
    key = SSlibKey.from_crypto(load_pem_public_key(public["pem"].encode()), public["keyid"])
    changed = Envelope.from_dict(json.loads(json.dumps(with_a_byte_changed(envelope))))

    assert list(Envelope.from_dict(envelope).verify([key], 1)) == [public["keyid"]]
    with pytest.raises(VerificationError):
        changed.verify([key], 1)


def test_the_manuals_lines_accept_it_until_a_byte_changes(api, run, tmp_path):
    [lines] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "history.md").read_text(), re.S)
    (tmp_path / "key.pem").write_text(api.get("/v1/evidence-key")["pem"])

    def check(envelope):
        (tmp_path / "evidence.json").write_text(json.dumps(envelope))
        return subprocess.run(
            [sys.executable, "-c", lines], cwd=tmp_path, capture_output=True, text=True
        )

    assert check(envelope := api.get(f"{run}/evidence")).stdout.startswith(
        run.removeprefix("/runs/")
    )
    assert "InvalidSignature" in check(with_a_byte_changed(envelope)).stderr


def test_it_has_the_runs_commit_and_texts_and_the_head_and_nothing_of_other_runs(api, run):
    payload = b64decode(api.get(f"{run}/evidence")["payload"]).decode()

    statement = json.loads(payload)
    assert statement["subject"][1]["digest"] == {"gitCommit": "a" * 40}
    assert statement["predicate"]["given"][-1]["text"] == api.get(f"{run}/brief")["text"]
    assert api.post("/v1/verify", head=statement["predicate"]["head"])["intact"]
    assert set(re.findall(r"run-\w{6,}", payload)) == {run.removeprefix("/runs/")}
    assert "Another matter" not in payload


def test_the_key_is_made_once_and_is_its_owners_alone(satchel):
    assert satchel("evidence", "--key").stdout == satchel("evidence", "--key").stdout != ""
    assert (satchel.home / "evidence.key").stat().st_mode & 0o777 == 0o600
