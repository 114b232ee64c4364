"""Java submissions: compiled by a warm javac, and run in a small JVM."""

from evenhand.languages.java.language import LANGUAGE

__all__ = ["LANGUAGE"]
