"""Uno and poker cards that share one base class."""
