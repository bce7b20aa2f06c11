"""What a record says of itself: its status, its names, and the records that it supersedes."""
