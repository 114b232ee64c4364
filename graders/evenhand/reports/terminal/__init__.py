"""A result as lines for a terminal."""
