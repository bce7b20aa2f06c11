"""The use cases that run where the files are, and call the store, which may be a server."""
