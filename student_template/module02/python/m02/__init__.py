"""Module 2: Uno and poker cards."""
