"""Results as a page or a terminal shows them, and scripts that measure a page."""

import io

from rich.console import Console

from evenhand.reports.pages.class_page import render_class_page
from evenhand.reports.summary import StudentId, summarise
from evenhand.reports.terminal.layout import print_summary
from evenhand.result import Status
from reports.results import check, only

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
BROKEN_LINKS = """[...document.links].map(link => link.getAttribute('href'))
    .filter(href => document.querySelectorAll(`[id="${href.slice(1)}"]`).length != 1)"""
# The lowest WCAG contrast of any text against what lies behind it, and the page's own brightness.
COLOURS = """() => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255)
        .map(v => v <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
        .reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
    const behind = node => {
        const colour = getComputedStyle(node).backgroundColor;
        return colour.startsWith('rgba') ? behind(node.parentElement) : light(colour);
    };
    const ratios = [...document.body.querySelectorAll('*')]
        .filter(node => [...node.childNodes].some(child => child.nodeType == 3 && child.data.trim()))
        .map(node => light(getComputedStyle(node).color) / behind(node));
    return [Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio))), behind(document.body)];
}"""


def graded(lacks_equality):
    fields = {"message": "It counted wrongly.", "expected": "51", "actual": "52", "reproduction": "deck.size();"}
    equality = check("Cards are equal.", Status.WRONG_ANSWER if lacks_equality else Status.PASSED, 6)
    return only(check("A deck has a size.", Status.WRONG_ANSWER, 1, **fields), equality, check("It builds.", points=3))


def ungradable(reason):
    result = graded(False).model_copy(update={"score": None, "language": "", "ungradable": reason})
    for criterion in result.criteria:
        criterion.score, criterion.checks = None, []
    return result


def page_of(results, notices=()):
    """`results` is by name. A name is also its key, less any slash."""
    keyed = {name.replace("/", ""): result for name, result in results.items()}
    marks = [
        summarise(StudentId(name.replace("/", ""), name, late=name == "Bo"), each) for name, each in results.items()
    ]
    return render_class_page(ungradable(""), marks, notices, keyed.get)


def printed(result, *, everything=False, encoding="utf-8", width=80, environ=None, **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding, newline="\n")
    console = Console(file=stream, width=width, height=24, _environ=environ or {}, **options)
    print_summary(result, console, everything=everything)
    stream.seek(0)
    return stream.read()
