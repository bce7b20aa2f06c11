"""Wiring for the commands that work on a checkout or a folder, and the prompt hook."""
