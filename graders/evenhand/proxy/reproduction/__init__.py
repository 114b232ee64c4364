"""Turns a failed check into a short program that shows the failure."""
