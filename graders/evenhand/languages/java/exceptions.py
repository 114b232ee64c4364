"""Java's names for the kinds of exception that a check may expect, and what the usual exceptions mean."""

import re

from evenhand.languages.base import Diagnosis, Thrown
from evenhand.languages.outline import Program
from evenhand.languages.shared.exceptions import Meanings, meaning_of

KINDS = {
    "argument": ("IllegalArgumentException",),
    "state": ("IllegalStateException",),
    "index": ("IndexOutOfBoundsException",),
    "missing": ("NoSuchElementException", "EmptyStackException"),
    "arithmetic": ("ArithmeticException",),
    "file": ("IOException", "UncheckedIOException"),
    "any": ("Exception",),
}
UNINTENDED = frozenset({"NullPointerException", "ClassCastException", "UnsupportedOperationException"})

_INDEXES = "The first index is 0, so the last is one less than the length."
_MEANINGS: Meanings = {
    "NullPointerException": {"": "This line uses a value that is null as if it were an object."},
    "IndexOutOfBoundsException": {
        r"Index:? (-?\d+)(?: out of bounds for length|, Size:) 0$": (
            "This line asks for index {0} of something that is empty."
        ),
        r"Index:? (-?\d+)(?: out of bounds for length|, Size:) (\d+)": (
            f"This line uses index {{0}}, where the length is {{1}}. {_INDEXES}"
        ),
        "": f"This line uses an index that does not exist. {_INDEXES}",
    },
    "ClassCastException": {
        r"class (?:\w+\.)*(\S+) cannot be cast to class (?:\w+\.)*(\S+)": (
            "An object of class {0} is treated as one of type {1} here, and it is not. "
            "`instanceof` tells what an object is, before a cast."
        )
    },
    "ConcurrentModificationException": {
        "": "Items were added to a collection, or taken from it, while a loop was going through it. Loop over a copy."
    },
    "ArithmeticException": {r".*by zero": "This line divides by a value that is 0 here."},
    "NumberFormatException": {r'For input string: (".*")': "The text {0} cannot be read as that kind of number."},
    "InputMismatchException": {"": "The next word of the input is not the kind of value that this line reads."},
    "NegativeArraySizeException": {"": "This line makes an array with a length below 0."},
    "EmptyStackException": {"": "This line takes an item from a stack that is empty."},
    "NoSuchElementException": {"": "This line asks for an item where there is none left."},
    "IllegalArgumentException": {"bound must be positive": "`nextInt` needs a bound of at least 1, and got less."},
    "IllegalStateException": {"Scanner closed": "This line reads from a Scanner that has been closed."},
    "UnsupportedOperationException": {
        "$": "This line changes a collection that does not allow it, such as one from `List.of` or `Arrays.asList`."
    },
    "IllegalFormatException": {"": "The `%` marks in this format do not fit the values that follow it."},
}
_SAYS_UNWRITTEN = re.compile(r"to-?do|not (yet )?(implemented|written)|unimplemented", re.IGNORECASE)


def diagnose(thrown: Thrown, program: Program) -> Diagnosis:
    kind = thrown.family[0]
    if kind == "StackOverflowError":
        return Diagnosis(too_deep=True)
    if re.search(rf"\bthrow new [\w.]*{re.escape(kind)}\b", thrown.code):
        if kind == "UnsupportedOperationException" or _SAYS_UNWRITTEN.search(thrown.message):
            return Diagnosis(unwritten=True)
        return Diagnosis("Your own code throws this exception, at this line. Look at the condition that leads there.")
    if kind == "NullPointerException" and (null := re.search(r'because (.*?)"([^"]+)" is null', thrown.message)):
        return _null_value(null[2], is_result=bool(null[1]))
    for owner in program.classes if kind == "ClassCastException" else ():
        if (flaw := owner.flawed) and thrown.message.startswith(f"class {owner.id} "):
            return Diagnosis(
                f"This may only follow from the error in {owner.name} at line {flaw.line}. Fix that first."
            )
    if any(owner.name == kind for owner in program.classes):
        return Diagnosis()
    return Diagnosis(meaning_of(thrown.message, thrown.family, _MEANINGS))


def _null_value(name: str, *, is_result: bool) -> Diagnosis:
    if is_result:
        method = name.partition("(")[0].rpartition(".")[2]
        return Diagnosis(f"`{method}` returned null, and this line uses that as if it were an object.")
    if "<" in name:  # the JVM has only a number for it
        return Diagnosis(_MEANINGS["NullPointerException"][""])
    hint = f"`{name}` is null here, so there is no object to use. Find out how it can be null at this line."
    if name.endswith("]"):
        hint += " Each item of a new array of objects is null until it is assigned."
    return Diagnosis(hint, subject=name.rpartition(".")[2])
