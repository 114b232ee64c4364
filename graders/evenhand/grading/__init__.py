"""Matches a submission to the rubric, drives it from a pytest suite, and scores it."""
