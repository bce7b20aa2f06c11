"""The read models that are SQL tables."""
