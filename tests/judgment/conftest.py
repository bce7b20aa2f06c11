import pytest

from tests.judgment.provider import running_provider


@pytest.fixture
def provider():
    with running_provider() as running:
        yield running
