"""Rules in the syntax of `.gitignore`, with the meaning that git gives them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from domain.text.paths import ancestors_of, folder_of

_Rule = tuple[re.Pattern[str], bool, bool]
"""What it matches, whether it matches folders alone, and whether it ignores or brings back."""


class IgnoreRules:
    """Reads the named files in each folder as it comes to them. Deeper and later rules win."""

    def __init__(self, names: Sequence[str], read: Callable[[str], str | None]) -> None:
        self._names = names
        self._read = read
        self._rules: dict[str, list[_Rule]] = {}
        self._folders = {"": False}

    def ignores(self, path: str, *, is_folder: bool = False) -> bool:
        """Nothing inside an ignored folder can be brought back."""
        parents = ancestors_of(path)
        if folder_of(path) not in self._folders:
            for parent in reversed(parents[:-1]):
                self._folders[parent] = self.ignores(parent, is_folder=True)
        if self._folders[parents[0]]:
            return True
        for parent in parents:
            relative = path[len(parent) :].lstrip("/")
            for pattern, folders_only, ignores in reversed(self._rules_in(parent)):
                if (is_folder or not folders_only) and _matches_itself(pattern, relative):
                    return ignores
        return False

    def _rules_in(self, folder: str) -> list[_Rule]:
        if folder not in self._rules:
            texts = (self._read(f"{folder}/{name}".lstrip("/")) for name in self._names)
            lines = [line for text in texts if text for line in text.split("\n")]
            self._rules[folder] = [rule for line in lines if (rule := _rule(line))]
        return self._rules[folder]


def _rule(line: str) -> _Rule | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    folders_only = line.rstrip().endswith("/")
    with suppress(ValueError, re.error):  # git passes over a malformed line too
        pattern = GitIgnoreSpecPattern(line.rstrip().rstrip("/") if folders_only else line)
        if pattern.regex and pattern.include is not None:
            return pattern.regex, folders_only, pattern.include
    return None


def _matches_itself(pattern: re.Pattern[str], path: str) -> bool:
    """pathspec also matches what lies under a match, and marks that with a named group."""
    match = pattern.search(path)
    return match is not None and not any(match.groupdict().values())
