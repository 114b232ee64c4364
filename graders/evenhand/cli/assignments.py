"""`evenhand list`"""

from evenhand.cli.options import CourseOption
from evenhand.cli.terminal import say


def list_assignments(course: CourseOption = None) -> None:
    """List the course's assignments."""
    from evenhand.student.record import course_here

    rubrics = {assignment.name: assignment.rubric for assignment in course_here(course)[0].assignments}
    rows = [
        (name, f"{float(rubric.points):g} points", ", ".join(rubric.languages), rubric.title)
        for name, rubric in rubrics.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, points, languages, title in rows:
        say(f"{name:{widths[0]}}  {points:>{widths[1]}}  {languages:{widths[2]}}  {title}")
