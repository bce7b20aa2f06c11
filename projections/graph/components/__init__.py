"""The nodes that are no files or symbols: services, endpoints, data and outside systems."""
