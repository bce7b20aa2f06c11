"""Following each file's names to the symbols that they mean."""
