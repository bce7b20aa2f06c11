"""The route table, and how a call is read from a message."""
