"""The templates of a new assignment's files."""

import json
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, name: str, **facts: Any) -> bytes:
    """A file for the assignment `name`."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    title = re.sub(r"[_-]+", " ", name[0].upper() + name[1:])
    return environment.get_template(template).render(name=name, title=title, **facts).encode()
