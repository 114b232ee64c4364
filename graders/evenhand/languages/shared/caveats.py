"""The caveats that every language gives."""

from evenhand.result import Finding


def replaced_copy(name: str, file: str, line: int) -> Finding:
    """For a student who changed their copy of a file that the course supplies."""
    message = (
        f"Your {name} differs from the one that the course supplies, and the course's was used in its place. "
        "Your code has to work without your changes to it, so move what you need into a file of your own."
    )
    return Finding(message=message, file=file, line=line)
