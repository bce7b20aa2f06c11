"""The options that say which pages a command reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.checkouts.client import checkout_around
from api.cli.options import RepoOption, TodayOption
from api.cli.output import remark, remarks
from api.cli.target_options import TargetInTime, moment
from application.checkouts.client import CheckoutClient
from domain.errors import Invalid
from infrastructure.repository.checkout import BaseCheckout

if TYPE_CHECKING:
    from application.checkouts.page_folder import PageFolder


@dataclass(frozen=True)
class PageOptions(TargetInTime):
    """A repository with the collections that serve it or, outside any, the whole workspace."""

    repo: RepoOption = None
    today: TodayOption = None

    def checkout(self) -> BaseCheckout | None:
        return checkout_around(self.settings, self.repo)

    def within(self, client: CheckoutClient) -> dict[str, Any]:
        return client.within(self.checkout(), self.today, moment(self.as_of))

    @contextmanager
    def checkout_client(self) -> Iterator[CheckoutClient]:
        """Remark if the server has no map of the checkout, which not every token may send."""
        with super().checkout_client() as client:
            yield client
            checkout = self.checkout() if self.settings.server else None
            is_unknown = checkout is not None and client.find(checkout).is_new
        if is_unknown:
            remark("The server has no map of this repository, so none of its files were read.")


@dataclass(frozen=True)
class PageOrFolderOptions(PageOptions):
    corpus: Annotated[
        Path | None, typer.Option(help="Read the pages in this folder, not those in the store.")
    ] = None

    def folder(self) -> "PageFolder | None":
        if self.corpus is None:
            return None
        if self.as_of is not None:
            raise Invalid("--as-of reads the store, so it cannot go with --corpus.")
        from api.checkouts.page_folder import open_page_folder

        folder = open_page_folder(self.settings, self.corpus, self.today)
        remarks(folder.unread())
        return folder
