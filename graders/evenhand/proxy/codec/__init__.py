"""Converts between the values that a check holds and those of the protocol."""
