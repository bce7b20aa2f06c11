"""Cursor."""

from collections.abc import Sequence
from pathlib import Path

from api.editors.editor import (
    PASSED_ON,
    Editor,
    Json,
    Moment,
    Payload,
    Places,
    Reading,
    Tool,
    as_json,
)


class Cursor(Editor):
    name, title, program, folder = "cursor", "Cursor", "cursor", ".cursor"
    events = {
        "sessionStart": Moment.START,
        "beforeSubmitPrompt": Moment.PROMPT,
        "preToolUse": Moment.BEFORE_TOOL,
        "postToolUse": Moment.AFTER_TOOL,
        "postToolUseFailure": Moment.AFTER_TOOL,
        "beforeReadFile": Moment.AFTER_TOOL,
        "afterFileEdit": Moment.AFTER_TOOL,
        "preCompact": Moment.COMPACTED,
        "stop": Moment.TURN_END,
        "sessionEnd": Moment.END,
    }
    first_use = "Restart Cursor, and turn the satchel server on in its MCP settings."

    def moment(self, payload: Payload) -> Moment | None:
        """A read or an edit has an event of its own, and is recorded once."""
        is_repeat = payload.hook_event_name == "postToolUse" and payload.tool_name in (
            "Read",
            "Write",
        )
        return None if is_repeat else super().moment(payload)

    def tool(self, payload: Payload) -> Tool:
        name, path = payload.tool_name or "", payload.file_path
        if payload.hook_event_name == "beforeReadFile" and path:
            return Tool("Read", reads=Reading(path))
        if payload.hook_event_name == "afterFileEdit":
            return Tool("Write", edits=path)
        if name.startswith("MCP:"):  # its server is not named
            return Tool(name, may_edit=True, ours=name.removeprefix("MCP:"))
        return Tool(name, may_edit=name in ("Shell", "Delete"))

    def context(self, payload: Payload, text: str) -> str:
        return as_json({"continue": True, "additional_context": text})

    def denial(self, payload: Payload, reason: str) -> str:
        return as_json({"permission": "deny", "agent_message": reason})

    def places(self, project: Path | None) -> Places:
        folder = project / self.folder if project else self.user_folder()
        return Places(folder / "hooks.json", folder / "mcp.json")

    def hook_entry(self, command: str) -> Json:
        return {"command": command}

    def server_entry(self, command: Sequence[str]) -> Json:
        variables = {name: f"${{env:{name}}}" for name in PASSED_ON}
        return super().server_entry(command) | {"env": variables}

    def hooks_header(self) -> Json:
        return {"version": 1}
