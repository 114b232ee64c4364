"""Keeps what can be used of code that does not compile, and repairs small slips."""
