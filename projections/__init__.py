"""Read models and their queries. Each can be built again from the log and the blobs."""
