"""Words, paths and credentials in text."""
