"""Java, Kotlin and Scala, which share their packages."""
