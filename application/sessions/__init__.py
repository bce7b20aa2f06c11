"""Use cases for an editor's session, which its hooks and its MCP server call."""
