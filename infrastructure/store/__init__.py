"""The log and the blobs, on a SQL database."""
