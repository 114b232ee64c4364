"""What one save gained or lost."""

from rich.text import Text

from evenhand.reports import wording
from evenhand.reports.terminal import Layout
from evenhand.result import Result, add_up


def changes(before: Result, layout: Layout) -> list[Text]:
    """A line for the criteria that rose since `before` and one for those that fell, or one that says that none did."""
    if before.score is None or layout.result.score is None:
        return []
    earlier = {each.id: each.score or 0 for each in before.criteria}
    moves = [(each.title, add_up((each.score, -earlier.get(each.id, 0)))) for each in layout.result.criteria]
    lines = []
    for verb, sign, colour in ("Gained", 1, "green"), ("Lost", -1, "red"):
        if moved := [(title, sign * move) for title, move in moves if sign * move > 0]:
            total = layout.text(f"{verb} {wording.count(add_up(move for _, move in moved), 'point')}", f"bold {colour}")
            lines.append(layout.fit(total + layout.text(": " + "; ".join(title for title, _ in moved))))
    return lines or [layout.text("No change in the score.", "dim")]
