"""Choosing the adapters for a folder of pages."""

from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from api.settings import Settings
from api.wiring import open_cache
from application.checkouts.page_folder import PageFolder
from infrastructure.documents.formats import FileFormats
from infrastructure.documents.locations import page_folder_at
from projections.workspace_models import FROM_FILES


def open_page_folder(settings: Settings, folder: Path, today: date | None) -> PageFolder:
    """Pages are cached only where an erasure reaches them: in a local store's own home."""
    root, cache = page_folder_at(folder, settings.limits), None
    if not (settings.server or settings.database_url):
        with suppress(OSError):  # the cache is in there, and is nobody else's to read
            settings.home.mkdir(0o700, parents=True, exist_ok=True)
        cache = open_cache(settings).named(FROM_FILES)
    return PageFolder(
        root=root,
        formats=FileFormats(settings.limits),
        cache=cache,
        today=today or datetime.now(UTC).date(),
    )
