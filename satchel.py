"""Satchel's launcher.

The layers are imported as top-level packages (`domain`, `api`, ...) but are installed inside
this package, so that they never shadow anybody else's. Putting this folder first on the path
makes ours win for this process alone, whatever the user's `PYTHONPATH` holds.
"""

import gc
import sys
from pathlib import Path


def main() -> None:
    gc.set_threshold(100_000)  # a map is millions of objects, and holds few cycles
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from api.cli.main import run

    gc.freeze()  # or the collector walks every imported object again at exit
    run()


if __name__ == "__main__":
    main()
