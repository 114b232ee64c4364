"""What stands in for a reproduction where the check passes in a function that cannot be written down."""

from collections.abc import Iterator, Sequence

from evenhand.proxy.protocol import Callback


def walkthrough(lines: Sequence[str], functions: Sequence[Callback]) -> Iterator[str]:
    """The check's calls, and what its functions answered. Each line is for a comment."""
    yield "There is no program to run, because the check passes in a function of its own. It did this:"
    yield from (f"    {line}" for line in lines)
    for function in functions:
        yield f"function{function.loan} was {'first called like this:' if function.answers else 'never called.'}"
        yield from (f"    {' '.join(answer.split())}" for answer in function.answers)
