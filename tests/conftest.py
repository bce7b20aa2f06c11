import pytest
from hypothesis import HealthCheck, settings

from tests.support import Command, Repo, Store

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo.create(tmp_path / "shop")


@pytest.fixture
def shop(repo):
    """A small Python service, with one commit."""
    return repo.write_shop().commit("Open the shop")


@pytest.fixture
def store(tmp_path):
    """Satchel in this process, on an empty store."""
    return Store(tmp_path / "home")


@pytest.fixture
def satchel(tmp_path):
    """The command, as a new process each time, on an empty store."""
    return Command(tmp_path / "home")
