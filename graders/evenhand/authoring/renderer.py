"""Fills in the templates of a new assignment's files, and of a bundle's scripts."""

import json
import re
import shlex
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_ENVIRONMENT = Environment(
    loader=FileSystemLoader([Path(__file__).with_name(room) / "templates" for room in ("scaffold", "bundles")]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters.update(
    toml=partial(json.dumps, ensure_ascii=False),
    as_title=lambda name: re.sub(r"[_-]+", " ", name[0].upper() + name[1:]),
    # Requirements as arguments for pip: at this machine's versions, and at any.
    pinned=shlex.join,
    unpinned=lambda requirements: shlex.join(line.partition("==")[0] for line in requirements),
)
# Every bundle grades with these, so that a score on GitHub holds on Gradescope. Ubuntu 22.04 and 24.04 can get both.
_ENVIRONMENT.globals.update(python_version="3.12", jdk_version="21")


def render(template: str, /, **values: object) -> bytes:
    """`template` is a path in either `templates` folder, without `.jinja`."""
    return _ENVIRONMENT.get_template(f"{template}.jinja").render(values).encode()
