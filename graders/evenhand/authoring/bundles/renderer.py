"""The scripts and pages that a bundle holds, from their templates."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from evenhand.grading.supplied import requirements_of
from evenhand.rubric.course import Assignment

# Every bundle grades with these, so that a score on GitHub holds on Gradescope. Ubuntu 22.04 and 24.04 can get both.
VERSIONS = {"python_version": "3.12", "jdk_version": "21"}


def libraries(assignment: Assignment) -> dict[str, str]:
    """The packages that the rubric allows, as arguments for pip: at this machine's versions, and at any."""
    pinned = requirements_of(assignment)
    return {"pinned": shlex.join(pinned), "unpinned": shlex.join(line.partition("==")[0] for line in pinned)}


def fill(template: str, /, **values: object) -> bytes:
    # A workflow has its own use for double braces.
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("files")),
        variable_start_string="<<<",
        variable_end_string=">>>",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{template}.jinja").render(VERSIONS | values).encode()
