"""Adapters: databases, files, git, parsers and the ranker's numbers."""
