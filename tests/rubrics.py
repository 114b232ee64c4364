"""The text of a small rubric, for tests that need a course of their own."""


def small_rubric(title, declarations, *criteria):
    """One section, whose points are those of its criteria. Each is an id, a title, points, and any further lines."""
    total = sum(points for _, _, points, *_ in criteria)
    lines = ["schema = 1", f'title = "{title}"', f"points = {total}", declarations]
    lines += ["[[section]]", 'id = "all"', 'title = "All"', f"points = {total}"]
    for name, heading, points, *more in criteria:
        lines += ["[[section.criterion]]", f'id = "{name}"', f'title = "{heading}"', f"points = {points}", *more]
    return "\n".join([*lines, ""])
