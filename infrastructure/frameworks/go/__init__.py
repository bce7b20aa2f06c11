"""Go's frameworks."""
