"""What a map version holds."""
