"""One search with semble. Run by the Python that semble is installed in.

Usage: FOLDER < TASK. It prints each result's path and lines as JSON, best first.
"""

import json
import sys

from semble import SembleIndex
from semble.cache import save_index_to_cache

RESULTS = 30
"""Its chunks have up to about 750 characters."""


def main(folder: str, task: str) -> None:
    index = SembleIndex.from_path(folder)
    save_index_to_cache(index, folder)
    chunks = [result.chunk for result in index.search(task, top_k=RESULTS)]
    print(json.dumps([(one.file_path, (one.start_line, one.end_line)) for one in chunks]))


if __name__ == "__main__":
    main(sys.argv[1], sys.stdin.buffer.read().decode())
