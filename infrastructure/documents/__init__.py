"""Readers of the files that people keep their knowledge in."""
