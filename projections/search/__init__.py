"""Postings and vectors, as immutable arrays."""
