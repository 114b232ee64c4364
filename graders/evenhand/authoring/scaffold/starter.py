"""A small assignment that works as it is, for an author to change."""

from collections.abc import Sequence

from evenhand.authoring.scaffold.renderer import TEMPLATES, render

_HOMES = {"solution": "reference"}  # so that a wheel plainly holds nothing named reference/


def starter_files(name: str, languages: Sequence[str]) -> dict[str, bytes]:
    """Each file's content, by its path in the course."""
    files = {}
    for path in sorted((TEMPLATES / "starter").rglob("*.jinja")):
        top, *rest = path.with_suffix("").relative_to(TEMPLATES / "starter").parts
        if top == "rubric" or rest[0] in languages:
            template = path.relative_to(TEMPLATES).as_posix()
            files["/".join([_HOMES.get(top, top), name, *rest])] = render(template, name, languages=list(languages))
    return files
