import pytest

pytestmark = pytest.mark.both_stores


def test_reading_an_organization_that_is_not_there_creates_nothing_and_says_so(satchel, store):
    satchel("token", "create", "--role", "admin", "--org", "acme")
    before = store.events()

    listed = satchel("runs", "--org", "acmee")

    assert "Nothing is stored for the organization 'acmee'" in listed.stderr
    assert store.events() == before
    assert satchel("verify", "--org", "acmee").returncode == 1
