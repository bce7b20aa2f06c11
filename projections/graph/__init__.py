"""The edges of a map, derived from its files' facts."""
