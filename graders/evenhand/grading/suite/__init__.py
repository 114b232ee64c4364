"""Runs a rubric's suite under real pytest."""
