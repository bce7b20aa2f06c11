"""The rules of a page's status, of which files are pages, and of what is withdrawn."""

import pytest

from domain.knowledge import layout
from domain.knowledge.page import Page, PageLink
from domain.knowledge.page_set import PageSet
from domain.knowledge.records.written_status import status_of
from domain.packs.corpus import Address
from tests.support import TODAY


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Approved", "accepted"),
        ("Accepted, superseded by ADR 7", "superseded"),
        ("~~Rejected~~ Accepted", "accepted"),
        ("2024-01-02 Deprecated\n2025-03-04 Accepted", "accepted"),
        ("", ""),
    ],
)
def test_a_written_status_means_one_word(written, status):
    assert status_of(written) == status


@pytest.mark.parametrize(
    ("path", "text", "is_page"),
    [
        ("docs/adr/0001-queues.rst", "", True),
        ("docs/adr/README.md", "", False),
        ("notes/retry.md", "---\ntype: pattern\n---", True),
        ("notes/retry.md", "---\ntype: tutorial\n---", False),
        ("config/retry.yaml", "type: pattern", False),
    ],
)
def test_a_repositorys_pages_are_its_decision_records_and_its_typed_markdown(path, text, is_page):
    assert layout.is_page(path, text) == is_page


def test_a_folder_that_was_not_named_needs_two_signs_to_be_a_page_folder():
    one, two = {"projects", "music"}.__contains__, {"projects", "patterns"}.__contains__

    assert layout.is_page_folder(one, is_named=True)
    assert not layout.is_page_folder(one, is_named=False)
    assert layout.is_page_folder(two, is_named=False)


@pytest.mark.parametrize(
    ("status", "stays_retired"), [("deprecated", True), ("rejected", False), ("cancelled", False)]
)
def test_only_a_successor_that_was_once_in_force_keeps_its_predecessor_withdrawn(
    status, stays_retired
):
    old = Page(path="adr/old.md", hash="", repository="shop")
    links = (PageLink("supersedes", "old", 1),)
    new = Page(path="new.md", hash="", status=status, links=links, source="new-1")

    pages = PageSet([old, new], TODAY)

    assert pages.withdrawn_sources == {"new-1"}
    assert pages.withdrawn_files == ({Address("shop", "adr/old.md")} if stays_retired else set())
