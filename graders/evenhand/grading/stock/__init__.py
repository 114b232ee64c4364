"""The checks that follow from the declared interface, so that an author declares them rather than writes them."""

from collections.abc import Callable

from evenhand.grading.stock import forbidden, hand_in, structure, style
from evenhand.grading.work import LoadedSubmission, Work, loaded_from
from evenhand.rubric.model import Stock

_CHECKS: dict[str, tuple[Callable[[LoadedSubmission, Stock], None], str]] = {
    "classes": (structure.classes, "Every class that the task names is there."),
    "interface": (structure.interface, "{of} has the members that the task gives it."),
    "values": (structure.values, "{of} is an enum with exactly the task's values."),
    "inherits": (structure.inherits, "{of} inherits what the task says."),
    "public": (structure.public, "{of} is public."),
    "private_state": (structure.private_state, "{of} keeps its data to itself."),
    "calls_super": (structure.calls_super, "{of} builds on its superclass."),
    "doc_comments": (style.doc_comments, "Classes and public members have doc comments."),
    "conventions": (style.conventions, "The code keeps the conventions of its language."),
    "forbidden": (forbidden.forbidden, "The code uses nothing that the task rules out."),
    "package": (hand_in.package, "The classes are in the right package."),
    "archive": (hand_in.archive, "An archive holds all the source files."),
}


def as_test(stock: Stock) -> Callable[[Work], None]:
    check, title = _CHECKS[stock.check]
    if stock.check == "interface" and not (stock.of and stock.of[0].isupper()):
        title = "{of} is declared as the task says." if stock.of else "The functions are declared as the task says."

    def test(work: Work) -> None:
        loaded = loaded_from(work)
        subject = loaded.binding.classes.get((stock.of or "").partition(".")[0])
        if not (subject and subject.is_supplied):
            check(loaded, stock)

    test.__doc__ = stock.title or title.format(of=stock.of)
    return test
