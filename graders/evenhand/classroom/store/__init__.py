"""A class's output folder: what it remembers between runs, and the files that are written there."""
