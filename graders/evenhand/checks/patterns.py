"""Expected values that more than one answer is equal to."""

import re

from evenhand.proxy.codec.values import Described


class like(Described):
    """Equal to any text that the regular expression matches in full. The student is shown `example`."""

    def __init__(self, example: str, pattern: str, flags: int = 0) -> None:
        super().__init__(example)
        self.pattern = re.compile(pattern, flags)

    def __eq__(self, text: object) -> bool:
        return isinstance(text, str) and self.pattern.fullmatch(text) is not None

    def __repr__(self) -> str:
        return f"like({self.words!r})"


class in_order(Described):
    """Equal to any list that has these lines in this order, whatever stands between them. A line may be a `like`."""

    def __init__(self, *lines: str | like) -> None:
        shown = (line.words if isinstance(line, like) else line for line in lines)
        super().__init__("\n".join(["these lines, in this order:", *shown]))
        self.lines = lines

    def __eq__(self, lines: object) -> bool:
        if not isinstance(lines, list):
            return False
        remaining = iter(lines)
        return all(line in remaining for line in self.lines)  # `in` uses the iterator up as far as the match

    def __repr__(self) -> str:
        return f"in_order{self.lines!r}"
