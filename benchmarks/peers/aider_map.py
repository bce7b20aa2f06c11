"""The peer for speed: aider's repository map. Run by the Python that aider is installed in.

It is used as a library, with no model and no network. Usage: FOLDER TASK...
"""

import re
import subprocess
import sys
from pathlib import Path

from aider.io import InputOutput
from aider.repomap import RepoMap

BYTES_PER_TOKEN = 4
MAP_TOKENS = 12_000 // BYTES_PER_TOKEN


class Estimate:
    """Stands in for the model, of which the map wants only a count of tokens."""

    def token_count(self, text: str) -> float:
        return len(text) / BYTES_PER_TOKEN


def main(root: Path, tasks: list[str]) -> None:
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True)
    files = [str(root / path) for path in listing.split("\0") if path]
    io = InputOutput(pretty=False, fancy_input=False)
    mapper = RepoMap(MAP_TOKENS, str(root), Estimate(), io)
    for task in tasks:
        if not mapper.get_repo_map([], files, mentioned_idents=set(re.split(r"\W+", task))):
            sys.exit("aider made no map.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
