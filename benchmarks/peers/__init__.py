"""Other tools, run on the same cases. Those for quality each give an `Answer` for a case."""
