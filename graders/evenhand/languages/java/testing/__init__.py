"""Lists and runs an instructor's JUnit tests."""
