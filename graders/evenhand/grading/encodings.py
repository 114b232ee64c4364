"""The caveat for a source file that is saved in two encodings at once."""

from collections.abc import Iterable, Iterator

from evenhand.intake import File
from evenhand.intake.text import line_that_spoils_utf8
from evenhand.result import Finding


def mixed_encodings(files: Iterable[File]) -> Iterator[Finding]:
    for file in files:
        if line := line_that_spoils_utf8(file.data):
            message = (
                f"{file.name} is partly UTF-8, but line {line} has a character in another encoding. So its symbols and "
                "accents may have been misread. Type that character again, and save the file as UTF-8."
            )
            yield Finding(message=message, file=file.path, line=line)
