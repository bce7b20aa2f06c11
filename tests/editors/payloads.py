"""Events in the shapes that each editor sends, and how to read a hook's answer to it."""

import json
from itertools import count

_ids = count(1)


class ClaudeCode:
    name, shell_tool, reads_files = "claude-code", "Bash", True
    events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd")

    def __init__(self, session, folder, transcript):
        self.session, self.folder, self.transcript = session, folder, transcript
        self.subagent = {}

    def event(self, name, **fields):
        common = {"session_id": self.session, "cwd": str(self.folder), "prompt_id": next(_ids)}
        about = {"transcript_path": str(self.transcript), "hook_event_name": name}
        return common | about | self.subagent | fields

    def start(self):
        return self.event(self.events[0], source="startup")

    def prompt(self, text):
        return self.event(self.events[1], prompt=text)

    def stop(self):
        return self.event(self.events[4], stop_hook_active=False)

    def end(self):
        return self.event(self.events[5], reason="other")

    def tool(self, name, arguments, response=None):
        """The events before the call and after it."""
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": f"call_{next(_ids)}"}
        after = self.event(self.events[3], tool_response=response, **call)
        return self.event(self.events[2], **call), after

    def shell(self):
        return self.tool(self.shell_tool, {"command": "a private command"}, "private output")

    def read(self, path, first, last):
        file = {"filePath": str(self.folder / path), "content": "private output"}
        file |= {"startLine": first, "numLines": last - first + 1}
        return self.tool("Read", {"file_path": file["filePath"]}, {"type": "text", "file": file})

    def edit(self, path):
        return self.tool("Edit", {"file_path": str(self.folder / path), "new_string": "private"})

    def mcp(self, tool, arguments):
        return self.tool(f"mcp__satchel__{tool}", arguments)

    def reply(self, id):
        usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 5}
        return {"type": "assistant", "message": {"id": id, "model": "small", "usage": usage}}

    def compaction(self):
        """An event, or a line of the transcript."""
        return self.event("PreCompact", trigger="auto"), None

    def context(self, printed):
        return printed

    def denial(self, printed):
        answer = json.loads(printed)["hookSpecificOutput"]
        assert (answer["hookEventName"], answer["permissionDecision"]) == ("PreToolUse", "deny")
        return answer["permissionDecisionReason"]


class Codex(ClaudeCode):
    name, reads_files = "codex", False

    def read(self, path, first, last):
        return self.shell()

    def edit(self, path):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n+private\n*** End Patch\n"
        return self.tool("apply_patch", {"command": patch}, "Success.")

    def reply(self, id):
        usage = {"input_tokens": 100, "cached_input_tokens": 40, "output_tokens": 5}
        reply = {"response_id": id, "model": "small", "usage": usage}
        return {"type": "token_usage_record", "payload": reply}

    def compaction(self):
        return self.event("PostCompact", trigger="auto"), None

    def context(self, printed):
        answer = json.loads(printed)["hookSpecificOutput"]
        assert answer["hookEventName"] == self.events[1]
        return answer["additionalContext"]


class Gemini(Codex):
    name, shell_tool, reads_files = "gemini", "run_shell_command", True
    events = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd")

    def tool(self, name, arguments, response=None):
        events = super().tool(name, arguments, {"llmContent": "private output"})
        return [{key: it for key, it in one.items() if key != "tool_use_id"} for one in events]

    def read(self, path, first, last):
        return self.tool("read_file", {"file_path": path, "start_line": first, "end_line": last})

    def edit(self, path):
        return self.tool("replace", {"file_path": str(self.folder / path), "new_string": "private"})

    def mcp(self, tool, arguments):
        return self.tool(f"mcp_satchel_{tool}", arguments)

    def reply(self, id):
        tokens = {"input": 100, "output": 3, "thoughts": 2}
        return {"id": id, "type": "gemini", "tokens": tokens, "model": "small"}

    def compaction(self):
        summary = {"type": "user", "content": [{"text": "<state_snapshot>x</state_snapshot>"}]}
        return self.event("PreCompress", trigger="auto"), summary

    def denial(self, printed):
        answer = json.loads(printed)
        assert answer["decision"] == "deny"
        return answer["reason"]


class Cursor(ClaudeCode):
    name, shell_tool = "cursor", "Shell"
    events = (
        "sessionStart",
        "beforeSubmitPrompt",
        "preToolUse",
        "postToolUse",
        "stop",
        "sessionEnd",
    )

    def event(self, name, **fields):
        common = {"conversation_id": self.session, "generation_id": next(_ids)}
        about = {"cursor_version": "3.20", "workspace_roots": [str(self.folder)]}
        return common | about | {"hook_event_name": name, "transcript_path": None} | fields

    def read(self, path, first, last):
        before, _ = self.tool("Read", {"file_path": path})
        return before, self.event("beforeReadFile", file_path=str(self.folder / path))

    def edit(self, path):
        before, _ = self.tool("Write", {"file_path": path})
        return before, self.event("afterFileEdit", file_path=str(self.folder / path), edits=[])

    def mcp(self, tool, arguments):
        return self.tool(f"MCP:{tool}", arguments)

    def compaction(self):
        return self.event("preCompact", trigger="auto"), None

    def context(self, printed):
        return json.loads(printed)["additional_context"]

    def denial(self, printed):
        answer = json.loads(printed)
        assert answer["permission"] == "deny"
        return answer["agent_message"]


SHAPES = (ClaudeCode, Codex, Gemini, Cursor)
