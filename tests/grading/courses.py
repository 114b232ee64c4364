"""Small courses and submissions, written from dictionaries."""

from pathlib import Path

import evenhand
from commands import write

DEBIAN_JARS = Path("/usr/share/java")
JUNIT4 = ("junit4.jar", "hamcrest-core.jar")
JUNIT5 = ("junit-jupiter-engine.jar", "junit-jupiter-params.jar", "junit-platform-launcher.jar")


def jars(names):
    return {f"java/{name}": (DEBIAN_JARS / name).read_bytes() for name in names}


def rubric(language, top, *criteria):
    """Each criterion is worth 10 points, and is given as its remaining lines."""
    points = 10 * len(criteria)
    text = f'schema = 1\ntitle = "A"\npoints = {points}\nlanguages = ["{language}"]\n{top}\n'
    text += f'[[section]]\nid = "s"\ntitle = "S"\npoints = {points}\n'
    for number, lines in enumerate(criteria):
        text += f'[[section.criterion]]\nid = "c{number}"\ntitle = "C"\npoints = 10\n{lines}\n'
    return text


def grade(folder, assignment, work):
    """The result, and its checks by the last part of their ids."""
    write(folder / "course/rubric/a", assignment)
    result = evenhand.grade(write(folder / "work", work), "a", course=folder / "course")
    return result, {check.id.rpartition(".")[2]: check for check in result.checks}
