import json
import os
import time

import pytest

from api import hook_call
from api.editors.hook import answer
from api.editors.known import EDITORS
from tests.editors.payloads import ClaudeCode
from tests.editors.support import Session


@pytest.fixture
def sessions(store, shop, tmp_path, monkeypatch):
    """Opens sessions whose hooks run in this process."""
    monkeypatch.setenv("SATCHEL_HOME", str(store.home))

    def session(id="one", repo=shop, shapes=ClaudeCode):
        def send(event, call=None):
            monkeypatch.setenv(hook_call.CALL, call or f"{os.getpid()} {time.monotonic() + 100}")
            editor, data = EDITORS[shapes.name], json.dumps(event).encode()
            return answer(editor, data, store.settings, lambda: store.checkout_client)

        return Session(shapes(id, repo.path, tmp_path / f"{id}.jsonl"), send)

    return session
