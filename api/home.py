"""The folder of the local store. The launcher asks too, so this imports next to nothing."""

import os
import sys


def home_folder() -> str:
    """`SATCHEL_HOME`, or else a folder where this system keeps each user's data."""
    data = os.environ.get("XDG_DATA_HOME", "")
    if not os.path.isabs(data):
        data = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return os.path.realpath(os.path.expanduser(os.environ.get("SATCHEL_HOME") or f"{data}/satchel"))
