"""The editors that Satchel can be set up in."""

from api.editors.claude_code import ClaudeCode
from api.editors.codex import Codex
from api.editors.cursor import Cursor
from api.editors.editor import Editor
from api.editors.gemini import Gemini

EDITORS: dict[str, Editor] = {one.name: one for one in (ClaudeCode(), Codex(), Cursor(), Gemini())}
