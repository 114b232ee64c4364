"""Lists and runs an instructor's pytest and unittest tests."""
