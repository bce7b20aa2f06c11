"""Verifying, rebuilding, erasing and streaming the record."""
