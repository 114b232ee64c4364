"""Matching text whose wording is partly free."""

import re
from collections.abc import Iterable, Sequence

from evenhand.proxy.codec.values import Described
from evenhand.proxy.objects.programs import Run


class like(Described):
    """Equal to any text that the regular expression matches in full. The student is shown `example`."""

    def __init__(self, example: str, pattern: str, flags: int = 0) -> None:
        super().__init__(example)
        self.pattern = re.compile(pattern, flags)

    def __eq__(self, text: object) -> bool:
        return isinstance(text, str) and self.pattern.fullmatch(text) is not None

    def __repr__(self) -> str:
        return f"like({self.words!r})"


def expect_in_order(run: Run, passages: Iterable[str | Sequence[str]]) -> str:
    """Fail unless the run printed these passages in this order, and give the rest of what it printed.

    A passage may be a list of wordings. The one that comes first in the output is taken, and of those the longest.
    """
    text, skipped, previous = run.text, [], ""
    for passage in passages:
        text = text.lstrip()
        wordings = [passage] if isinstance(passage, str) else passage
        found = [(start, -len(wording), wording) for wording in wordings if (start := text.find(wording)) >= 0]
        if not found:
            run.lacks(f"“{wordings[0]}” after “{previous}”" if previous else f"“{wordings[0]}”")
        start, _, previous = min(found)
        skipped.append(text[:start])
        text = text[start + len(previous) :]
    return "\n".join(part.strip() for part in [*skipped, text] if part.strip())
