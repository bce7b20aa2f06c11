"""Putting Satchel into an editor's settings, and taking it out again."""

import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from api.editors.editor import SERVER, Editor, Json
from api.launcher import SATCHEL
from domain.errors import Invalid, Refusal
from infrastructure.files import replacing
from infrastructure.jsonc import JsonFile, Key

_HOOKS, _SERVERS, _TOML_SERVERS = "hooks", "mcpServers", "mcp_servers"
_BOM = "\ufeff"


@dataclass
class Draft:
    """A settings file, as it is and as it would be. None is no file."""

    path: Path
    before: str | None
    after: str | None


@dataclass
class Plan:
    """Nothing is written until every file has been read and understood."""

    project: Path | None
    drafts: dict[Path, Draft] = field(default_factory=dict)

    def set_up(self, editor: Editor) -> None:
        places, program = editor.places(self.project), self._program()
        hook = shlex.join([*program, "hook", editor.name])
        self._edit(places.hooks, lambda text: _with_hooks(editor, text, hook))
        with_server = _with_toml_server if places.server.suffix == ".toml" else _with_server
        self._edit(places.server, lambda text: with_server(text, editor.server_entry(program)))

    def remove(self, editor: Editor) -> None:
        places = editor.places(self.project)
        self._edit(places.hooks, lambda text: text and _without_hooks(editor, text))
        without = _without_toml_server if places.server.suffix == ".toml" else _without_server
        self._edit(places.server, lambda text: text and without(text))

    @property
    def changed(self) -> list[Draft]:
        return [one for one in self.drafts.values() if one.after != one.before]

    def write(self) -> None:
        """A link is followed, since settings are often kept in a repository of their own."""
        for draft in self.changed:
            path = draft.path.resolve()
            try:
                if draft.after is None and not draft.path.is_symlink():
                    path.unlink()
                    continue
                path.parent.mkdir(parents=True, exist_ok=True)
                mode = (
                    path.stat().st_mode & 0o777
                    if path.exists()
                    else 0o644
                    if self.project
                    else 0o600
                )
                with replacing(path, mode) as file:
                    file.write((draft.after or "{}\n" * (path.suffix == ".json")).encode())
            except OSError as error:
                raise Refusal(f"Cannot write {draft.path}: {error.strerror}.") from error

    def _program(self) -> Sequence[str]:
        """A project's files are shared, so they name no path. A user's editor may lack the PATH."""
        started = Path(sys.argv[0])
        if self.project:
            return ["satchel"]
        return [str(started.absolute())] if started.name == "satchel" else SATCHEL

    def _edit(self, path: Path, edit: Callable[[str], str]) -> None:
        try:
            if path not in self.drafts:
                text = path.read_bytes().decode() if path.exists() else None
                self.drafts[path] = Draft(path, text, text)
            draft = self.drafts[path]
            text = (draft.after or "").removeprefix(_BOM)
            if (edited := edit(text)) != text:
                draft.after = (
                    _BOM * (draft.before or "").startswith(_BOM) + edited if edited else None
                )
        except (Invalid, TOMLKitError, UnicodeError, OSError, RecursionError) as error:
            cause = "It is not UTF-8." if isinstance(error, UnicodeError) else error
            raise Refusal(f"Cannot edit {path}, so nothing was changed. {cause}") from error


def is_installed(editor: Editor) -> bool:
    return bool(shutil.which(editor.program)) or editor.user_folder().is_dir()


def hooks_in(editor: Editor, settings: Json) -> Iterator[tuple[tuple[Key, ...], str]]:
    """The place and the command of each hook of Satchel's, whoever put it there."""
    ours = re.compile(rf"satchel(?:\.py|/__init__\.py)?['\"]? hook {editor.name}(?:\s|$)")

    def within(value: Any, path: tuple[Key, ...]) -> Iterator[tuple[tuple[Key, ...], str]]:
        if isinstance(value, dict) and ours.search(command := str(value.get("command"))):
            yield path, command
        elif isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from within(inner, (*path, key))

    return within(settings.get(_HOOKS), (_HOOKS,))


def _is_gone(program: object) -> bool:
    """Whether it is the path of an installation that has since been moved or removed."""
    return Path(str(program)).is_absolute() and not Path(str(program)).exists()


def _with_hooks(editor: Editor, text: str, command: str) -> str:
    """A hook that is there already keeps its options, and the other events get them too."""
    file = JsonFile(text)
    for path, found in reversed(list(hooks_in(editor, file.value))):
        if any(map(_is_gone, shlex.split(found.partition(" hook ")[0]))):
            _remove(file, path, keep=2)
        else:
            command = found
    for key, value in editor.hooks_header().items():
        if key not in file.value:
            file.add([], key, value)
    present = {path[1] for path, _ in hooks_in(editor, file.value)}
    for event in editor.events:
        if event not in present:
            _put(file, [_HOOKS, event], [editor.hook_entry(command)])
    return file.text


def _without_hooks(editor: Editor, text: str) -> str:
    file = JsonFile(text)
    if not (found := list(hooks_in(editor, file.value))):
        return text
    for path, _ in reversed(found):
        _remove(file, path)
    if not file.has_comments([]) and file.value == editor.hooks_header():
        for key in editor.hooks_header():
            file.remove([key])
    return _unless_empty(file)


def _with_server(text: str, entry: Json) -> str:
    file = JsonFile(text)
    _put(file, [_SERVERS, SERVER], {})
    for key, value in _lacking(file.value[_SERVERS][SERVER], entry).items():
        if key in file.value[_SERVERS][SERVER]:
            file.remove([_SERVERS, SERVER, key])
        file.add([_SERVERS, SERVER], key, value)
    return file.text


def _lacking(present: Any, entry: Json) -> Json:
    """What to set in a server's entry. Whatever the user has put there stays."""
    if "url" in present:
        return {}
    lacking = {key: value for key, value in entry.items() if key not in present}
    if any(map(_is_gone, [present.get("command"), *present.get("args", [])[:1]])):
        lacking |= {key: entry[key] for key in ("command", "args")}
    for key in entry.keys() & present.keys() & {"env", "env_vars"}:
        own, wanted = present[key], entry[key]
        if new := [name for name in wanted if name not in own]:
            lacking[key] = [*own, *new] if isinstance(own, list) else wanted | own
    return lacking


def _without_server(text: str) -> str:
    file = JsonFile(text)
    if not (isinstance(servers := file.value.get(_SERVERS), dict) and SERVER in servers):
        return text
    _remove(file, (_SERVERS, SERVER))
    return _unless_empty(file)


def _put(file: JsonFile, path: Sequence[str], value: Json | list[Json]) -> None:
    """Make what is missing of a path. An array that is there is added to."""
    holder = file.value
    for depth, key in enumerate(path):
        wanted = value if depth == len(path) - 1 else {}
        if key not in holder:
            file.add(path[:depth], key, wanted)
            if depth == len(path) - 1:
                return
        holder = holder.get(key, wanted)
        if type(holder) is not type(wanted):
            kind = "an array" if isinstance(wanted, list) else "an object"
            raise Invalid(f"`{'.'.join(path[: depth + 1])}` is not {kind}.")
    for item in value if isinstance(value, list) else ():
        file.add(path, None, item)


def _remove(file: JsonFile, path: Sequence[Key], keep: int = 0) -> None:
    """Remove a value, and whatever held nothing else, up to the first `keep` steps of its path."""
    file.remove(path)
    for depth in range(len(path) - 1, keep, -1):
        holder = file.value
        for key in path[:depth]:
            holder = holder[key]
        is_spent_group = isinstance(path[depth - 1], int) and _HOOKS not in holder
        if (holder and not is_spent_group) or file.has_comments(path[:depth]):
            return
        file.remove(path[:depth])


def _unless_empty(file: JsonFile) -> str:
    return "" if file.text.strip() == "{}" else file.text


def _with_toml_server(text: str, entry: Json) -> str:
    document = tomlkit.parse(text)
    servers = document.get(_TOML_SERVERS, {})
    if not (isinstance(servers, dict) and isinstance(servers.get(SERVER, {}), dict)):
        raise Invalid(f"`{_TOML_SERVERS}.{SERVER}` is not a table.")
    if SERVER in servers:
        servers[SERVER].update(_lacking(servers[SERVER].unwrap(), entry))
    elif isinstance(servers, InlineTable):
        servers[SERVER] = entry
    else:  # added as text, so that it comes last and takes no comment from what was above it
        newline = "\r\n" if "\r\n" in text else "\n"
        added = "\n" * bool(text) + tomlkit.dumps({_TOML_SERVERS: {SERVER: entry}})
        return text + added.replace("\n", newline)
    return tomlkit.dumps(document)


def _without_toml_server(text: str) -> str:
    """The comments after the table's last key are about whatever follows it, and stay."""
    document = tomlkit.parse(text)
    if not (isinstance(servers := document.get(_TOML_SERVERS), dict) and SERVER in servers):
        return text
    header = rf"^\[{_TOML_SERVERS}\.{SERVER}(?:\.[^\]\n]+)?\]"
    table = rf"(?:\r?\n)?{header}.*(?:\n(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\[#\s].*\n?)*)?"
    cut = re.sub(table, "", text, flags=re.MULTILINE)
    del servers[SERVER]
    left = {key: it for key, it in document.unwrap().items() if it or key != _TOML_SERVERS}
    with suppress(TOMLKitError):
        if tomlkit.parse(cut).unwrap() in (left, document.unwrap()):
            return cut
    return tomlkit.dumps(document)
