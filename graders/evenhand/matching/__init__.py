"""Finds, for each declared class and member, what the student wrote for it."""
