"""Use cases. Each takes a context and one request, and returns one response."""
