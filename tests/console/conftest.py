import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

from tests.postgres import require


@pytest.fixture(scope="module")
def browser():
    chromium = require(shutil.which("chromium"), "Chromium (Debian: chromium)")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def client(api):
    """Keeps cookies and follows redirects, as a browser does."""
    return TestClient(api.http.app, "http://localhost:8420")
