"""Coding agents' own programs: setting them up, and answering their hooks."""
