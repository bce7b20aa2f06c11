"""Python's frameworks."""
