"""Questions that people ask of a map."""
