"""Java's and Kotlin's frameworks."""
