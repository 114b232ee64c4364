"""Renders a page. A page's template extends `base.html`, which has the styles, the icons and the security policy."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from evenhand import __version__
from evenhand.reports import difference, wording
from evenhand.reports.pages.source_view import highlight
from evenhand.reports.text import clip, printable
from evenhand.storage import cache_folder

_LONGEST_TEXT = 100_000


def render_page(template: str, /, **values: object) -> str:
    """Fill in a template from the `templates` folder. Whatever is not `Markup` is shown as text."""
    return _environment().get_template(template).render(values)


def render_page_from(folder: Path, template: str, /, **values: object) -> str:
    """The same for a template in `folder`, which may use those in `templates`."""
    return _environment(folder).get_template(template).render(values)


def load_templates() -> None:
    """Load the templates now, so that each fork of this process need not."""
    for name in _environment().list_templates():
        _environment().get_template(name)


class _OptionalCache(FileSystemBytecodeCache):
    """A damaged cache or a full disk costs time, never a report."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment(*folders: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        bytecode_cache=_OptionalCache(str(cache_folder() / f"templates-{__version__}")),
        autoescape=True,
        auto_reload=False,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(words=wording, difference=difference, highlight=highlight, version=__version__)
    environment.filters.update(number=wording.number, count=wording.count, prose=_prose, clip=clip)
    # A report has a hundred icons of a few kinds, and calling a macro is slow.
    environment.globals["icon"] = cache(vars(environment.get_template("parts.html").module)["icon"])
    return environment


def _as_text(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(clip(value, _LONGEST_TEXT))
    return value


def _prose(text: str) -> Markup:
    """An author's sentence, in which backticks mark code."""
    html = escape(_as_text(text))
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(html))) if "`" in text else html
