"""From text to facts, with tree-sitter."""
