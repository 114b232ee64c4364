"""Unfinished work in the terminal: a list of what to write, rather than the errors that come of its absence."""

from rich.console import Console
from rich.text import Text

from evenhand.reports import wording
from evenhand.reports.terminal import Layout
from evenhand.result import Result


def todo_screen(result: Result, task: str | None, console: Console, height: int) -> list[Text]:
    """For work with no error in what is written so far. `task` is the file that says what to write."""
    layout, first = Layout(result, console), result.todo[0]
    lines = [*layout.score(), Text(), Text("Next", "bold cyan")]
    lines += layout.indented(layout.text(first.message, "bold") + layout.text(f"  {wording.place(first)}"))
    if task:
        lines += layout.indented(layout.text(f"{task} has the details."))
    footer = list(layout.footer(list_notes=False))
    for fix in result.fixes():
        if fix.problem and not fix.checks:
            footer += layout.field("Note", fix.problem.message)
    spare = max(2, height - len(lines) - len(footer) - 2)
    return [*lines, Text(), Text("To do", "bold cyan"), *layout.todo(spare), *footer]
