"""Adapters: databases, files, git, parsers and word vectors."""
