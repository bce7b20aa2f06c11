import pytest
from starlette.testclient import TestClient


@pytest.fixture
def client(api):
    """Keeps cookies and follows redirects, as a browser does."""
    return TestClient(api.http.app, "http://localhost:8420")
