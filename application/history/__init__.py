"""What runs and conversations were given, and how that came about."""
