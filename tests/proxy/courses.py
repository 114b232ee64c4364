"""Grading one small submission with many small checks, so that a test module starts few agents."""

from textwrap import dedent, indent

import evenhand
from commands import write
from rubrics import small_rubric

IMPORTS = """
import io, itertools, time
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
import pytest
from evenhand.checks import *
"""


def grade_checks(folder, declarations, sources, checks):
    """The result of each of `checks`, which maps a name to the body of a test."""
    tests = [
        f'@criterion("a")\ndef test_{name}(work):\n    """{name}"""\n{indent(dedent(body), "    ")}\n'
        for name, body in checks.items()
    ]
    points = f"checks = {{ {', '.join(f'{name} = 1' for name in checks)} }}"
    files = {
        "course/rubric/t/rubric.toml": small_rubric("T", dedent(declarations), ("a", "A", len(checks), points)),
        "course/rubric/t/test_t.py": "\n".join([IMPORTS, *tests]),
        "course/rubric/t/data/numbers.txt": "3 4\n",
        **{f"work/{name}": dedent(text) for name, text in sources.items()},
    }
    write(folder, files)
    result = evenhand.grade(folder / "work", "t", course=folder / "course")
    graded = {check.title: check for check in result.sections[0].criteria[0].checks}
    assert graded.keys() == checks.keys(), result
    return graded
