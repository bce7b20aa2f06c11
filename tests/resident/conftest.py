from contextlib import suppress
from functools import partial

import psutil
import pytest

from tests.resident.support import Resident, eventually, has_ended


@pytest.fixture
def resident(tmp_path, database_url):
    resident = Resident(tmp_path, database_url)
    yield resident
    while running := resident.processes():
        for process in running:
            with suppress(psutil.NoSuchProcess):
                process.kill()
            eventually(partial(has_ended, process))
