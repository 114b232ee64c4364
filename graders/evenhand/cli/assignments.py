"""`evenhand list`"""

from evenhand.cli.options import CourseOption
from evenhand.cli.terminal import say


def list_assignments(course: CourseOption = None) -> None:
    """List the course's assignments."""
    from evenhand.rubric.course import find_course

    rows = [
        (
            assignment.name,
            f"{float(assignment.rubric.points):g} points",
            ", ".join(assignment.rubric.languages),
            assignment.rubric.title,
        )
        for assignment in find_course(course).assignments
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, points, languages, title in rows:
        say(f"{name:{widths[0]}}  {points:>{widths[1]}}  {languages:{widths[2]}}  {title}")
