"""Folding a line of a reproduction so that it fits, and still runs when it is copied."""

import re
import textwrap
from collections.abc import Iterator

from rich.cells import cell_len

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?P<comment>(?://|\#) .*)|, |.""")
_HANGING = "    "
_LONGEST = 2_000  # the middle of a longer line is left out anyway


def fold(line: str, width: int) -> list[str]:
    """A remark moves below its statement. Code breaks only inside brackets, so a long literal may still stick out."""
    if cell_len(line) <= width or len(line) > _LONGEST:
        return [line]
    indent = line[: len(line) - len(line.lstrip())]
    comment = next((token[0] for token in _TOKEN.finditer(line) if token["comment"]), "")
    code = line.removesuffix(comment).rstrip()
    marker, _, remark = comment.partition(" ")
    lead = f"{indent}{marker} "
    remarks = textwrap.wrap(remark, max(1, width - len(lead)), break_on_hyphens=False, break_long_words=False)
    return [*_fold_code(code, width, indent + _HANGING), *(lead + text for text in remarks)]


def _fold_code(code: str, width: int, indent: str) -> Iterator[str]:
    depths, start, lead = dict(_breaks(code)), 0, ""
    while cell_len(lead + code[start:]) > width and (later := [place for place in depths if place > start]):
        fitting = [place for place in later[:width] if cell_len(lead + code[start:place].rstrip()) <= width]
        # The outermost break keeps the calls within it whole.
        end = min(reversed(fitting), key=depths.__getitem__, default=later[0])
        yield lead + code[start:end].rstrip()
        start, lead = end, indent
    if code:
        yield lead + code[start:]


def _breaks(code: str) -> Iterator[tuple[int, int]]:
    """Where a new line may begin, and inside how many brackets."""
    depth = 0
    for token in _TOKEN.finditer(code):
        opens = token[0] in ("(", "[", "{")
        depth += opens - (token[0] in (")", "]", "}"))
        if depth and (opens or token[0] == ", ") and not code.startswith((")", "]", "}"), token.end()):
            yield token.end(), depth
