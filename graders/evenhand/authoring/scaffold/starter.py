"""A small assignment that works as it is, for an author to change."""

from collections.abc import Sequence
from pathlib import Path

from evenhand.authoring.renderer import render

_TEMPLATES = Path(__file__).with_name("templates") / "starter"
_HOMES = {"solution": "reference"}  # the templates' folder has another name, so that no wheel holds a reference/


def starter_files(name: str, languages: Sequence[str]) -> dict[str, bytes]:
    """Each file's content, by its path in the course."""
    files = {}
    for path in sorted(_TEMPLATES.rglob("*.jinja")):
        top, *rest = path.with_suffix("").relative_to(_TEMPLATES).parts
        if top == "rubric" or rest[0] in languages:
            content = render("/".join(["starter", top, *rest]), name=name, languages=languages)
            files["/".join([_HOMES.get(top, top), name, *rest])] = content
    return files
