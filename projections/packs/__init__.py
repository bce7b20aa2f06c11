"""The index of each map version and collection, and the corpus that the pack rule reads."""
