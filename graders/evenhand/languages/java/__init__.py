"""Java submissions: compiled by a warm javac, and run in a small JVM."""
