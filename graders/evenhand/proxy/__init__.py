"""Drives the student's code in its agent, on behalf of a check."""
