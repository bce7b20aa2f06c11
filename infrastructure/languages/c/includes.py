"""Which file an `#include` means, without running the build that would say."""

import re
from collections.abc import Iterator, Sequence

from domain.text.paths import ancestors_of, folder_of, joined, name_of
from projections.graph.linking.resolver import Resolver, Tree

_BUILD_FILE = re.compile(
    r"CMakeLists\.txt|.*\.(cmake|mk|pr[oi]|gypi?|gn|vcxproj)|(GNUm|M)akefile(\.am|\.in)?"
    r"|meson\.build|BUILD(\.bazel)?|compile_flags\.txt"
)
_SETTING = re.compile(
    r"(?<!\S)-I ?(\S+)|(?i:include(?:s|_?dir\w*|_?path\w*))\b([^#]{0,2000}?)(?:[)\]]\s|</|\n\n)"
)
_VARIABLE = re.compile(r"\$(\{\w+\}|\(\w+\)|<\w+:|\$\w+)/?")
_SYSTEM_FOLDERS = ("", "sys", "linux", "net", "netinet", "arpa", "asm", "bits", "mach", "machine")
_USUAL_FOLDERS = ("include", "includes", "inc")


class IncludeResolver(Resolver):
    """A header lies beside the file that includes it, or else under some include path."""

    platform = "c"
    has_includes = True
    has_nested_namespaces = True
    has_implied_self = True
    matches_by_name = True

    def __init__(self, tree: Tree) -> None:
        self._named: dict[str, list[str]] = {}
        self._include_paths: set[str] = set()
        for path in tree.paths:
            self._named.setdefault(name_of(path), []).append(path)
            if _BUILD_FILE.fullmatch(name_of(path)):
                self._include_paths.update(_include_paths(folder_of(path), tree.text(path) or ""))

    def files(self, place: str, module: str) -> Sequence[str]:
        is_angled, header = module.startswith("<"), module.strip("<>").replace("\\", "/")
        namesakes = self._named.get(name_of(header), [])
        if not is_angled and (beside := joined(place, header)) in namesakes:
            return [beside]
        header = joined("", header).replace("../", "")
        around = {place, *ancestors_of(place)}
        ranked = []
        for path in (path for path in namesakes if f"/{path}".endswith(f"/{header}")):
            root = path.removesuffix(header).rstrip("/")
            is_listed = root in self._include_paths or name_of(root) in _USUAL_FOLDERS
            is_likely = is_listed or (root in around and "/" in header)
            # `<time.h>` is the system's, though some folder has a file of that name.
            if is_likely or not (is_angled and folder_of(header) in _SYSTEM_FOLDERS):
                shared = len(around.intersection(ancestors_of(path)))
                ranked.append((not is_likely, -shared, path.count("/"), path))
        return [min(ranked)[-1]] if ranked else []


def _include_paths(folder: str, build_file: str) -> Iterator[str]:
    """A variable is taken for the build file's own folder, or for any folder above it."""
    for setting in _SETTING.finditer(build_file):
        for word in re.findall(r"""[^\s"',;>=\[]+""", setting[1] or setting[2]):
            path = _VARIABLE.sub("", word).replace("\\", "/").strip("()")
            is_whole_variable = not path and "SOURCE_DIR" not in word and "src" not in word
            homes = [folder, *ancestors_of(folder)] if word.startswith("$") and path else [folder]
            yield from (joined(home, path) for home in homes if not is_whole_variable)
