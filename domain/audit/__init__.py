"""What an erasure looks for."""
