"""The resident process, which runs commands with the imports done and the maps warm.

`caller`, `address` and `channel` are the launcher's side. They load in a few milliseconds, since
they import little of the standard library and nothing else. Even `socket` and `typing` would
double that time, so they use `_socket`, and import types only for the type checker.
"""
