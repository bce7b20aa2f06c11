import pytest

from tests.models.provider import running_provider


@pytest.fixture
def provider():
    with running_provider() as running:
        yield running
