"""Python's names for the kinds of exception that a check may expect, and what the usual exceptions mean."""

import re
import sys

from evenhand.languages.base import Diagnosis, Thrown
from evenhand.languages.outline import CONSTRUCTOR, Program
from evenhand.languages.shared.exceptions import Meanings, meaning_of

KINDS = {
    "argument": ("ValueError",),
    "state": ("RuntimeError",),
    "index": ("IndexError",),
    "missing": ("LookupError", "StopIteration"),
    "arithmetic": ("ZeroDivisionError", "ArithmeticError"),
    "file": ("OSError",),
    "any": ("Exception",),
}
UNINTENDED = frozenset(
    {"AttributeError", "NameError", "UnboundLocalError", "TypeError", "RecursionError", "NotImplementedError"}
)

_NONE_COMES_FROM = "None also comes from a function that ends without a `return`, and from `sort()` and `append()`."
_CONVERT = "`str(...)` makes text of a value, and `int(...)` makes a number of text."
_TEXT_AND_NUMBER = (
    r"(?:unsupported operand|'\S+' not supported between).* '(?:str' and '(?:int|float)|(?:int|float)' and 'str)'"
)
_MEANINGS: Meanings = {
    "UnboundLocalError": {
        r".*? variable '(\w+)'": (
            "`{0}` is read here before it has a value. A function that assigns to a name anywhere has its own variable "
            "of that name, even if there is another outside."
        )
    },
    "AttributeError": {
        r"'NoneType' object has no attribute '(\w+)'": (
            "The value before `.{0}` is None here, so it has no `{0}`. Find out how it can be None at this line."
        ),
        r"'(?:function|method|builtin_function_or_method)' object has no attribute '(\w+)'": (
            "What stands before `.{0}` is a function, not its result. Brackets after its name would call it."
        ),
        r"type object '(\w+)' has no attribute '(\w+)'": (
            "The class {0} has nothing called `{1}`. Check the spelling. What is set on `self` belongs to one object, "
            "and cannot be reached through the class."
        ),
        r"partially initialized module '([\w.]+)'": (
            "`{0}` is used before it has finished loading. That happens when two files import each other."
        ),
        r"module '([\w.]+)' has no attribute '(\w+)'": "The module {0} has nothing called `{1}`.",
        r"property '(\w+)' of .* has no setter": (
            "`{0}` is a property without a setter, so nothing can be assigned to it."
        ),
        r"'(\w+)' object has no attribute '(\w+)'": (
            "The value before `.{1}` is of type {0}, which has no `{1}`. Is that the type that you meant to have here?"
        ),
    },
    "TypeError": {
        r"([\w.]+)\(\) takes 0 positional arguments but 1 was given": (
            "`{0}` has no parameters, but was given a value. A method needs `self` as its first parameter."
        ),
        r"(\w+\.\w+)\(\) takes .* positional arguments? but": (
            "`{0}` was given more values than it has parameters. Python counts `self` too."
        ),
        r"(\w+)\(\) takes .* positional arguments? but": "`{0}` was given more values than it takes.",
        r"([\w.]+)\(\) missing 1 required positional argument: 'self'": (
            "`{0}` was called on the class. It needs an object before the dot."
        ),
        r"([\w.]+)\(\) missing \d+ required .*?: (.*)": "The call of `{0}` gives no value for {1}.",
        r"([A-Z]\w*)\(\) takes no arguments": (
            "{0} has no constructor to take these values. Its name is `__init__`, with two underscores on each side."
        ),
        r"(__\w+__) returned non-string": (
            "`{0}` has to return its text, as a string. Printing the text does not return it."
        ),
        r"'module' object is not callable": (
            "This line calls a module. After `import name`, what is in the module is reached as `name.Thing`."
        ),
        r"'(\w+)' object is not callable": (
            "This line puts brackets after a value of type {0}, as if it were a function. "
            "Does a variable or an attribute have the same name as the function that you meant?"
        ),
        r".*(?:'|type )NoneType\b|.*\"NoneType\"|.*NoneType found": (
            f"A value on this line is None, where something else is needed. {_NONE_COMES_FROM}"
        ),
        r".*['\"](?:method|function|builtin_function_or_method)['\"]": (
            "This line uses a function itself, where its result is needed. Brackets after its name would call it."
        ),
        r"sequence item \d+: expected str instance, (\w+) found": (
            "`join` takes only strings, and was given a value of type {0}. `str(...)` makes text of a value."
        ),
        r"can only concatenate str \(not \"(\w+)\"\)|unsupported operand type\(s\) for \+=?: '(\w+)' and 'str'": (
            "`+` cannot join text and a value of type {0}. `str(...)` makes text of a value."
        ),
        _TEXT_AND_NUMBER: f"This line mixes text and a number. {_CONVERT}",
        r"'(\S+)' not supported between instances of '(\w+)' and '(\w+)'": (
            "Python does not know how to put values of types {1} and {2} in order, as `{0}` and sorting need."
        ),
        r"unsupported operand type\(s\) for (\S+): '(\w+)' and '(\w+)'": (
            "`{0}` does not work on values of types {1} and {2}."
        ),
        r"\w+ indices must be .*not '?float|'float' object cannot be interpreted as an integer": (
            "A whole number is needed here, but this is a float. `/` always gives a float, even where `//` would not."
        ),
        r"(\w+) indices must be": "What stands in the square brackets has to be a whole number.",
        r"'(\w+)' object is not subscriptable": (
            "This line puts square brackets after a value of type {0}, which has no items to pick from."
        ),
        r"'(\w+)' object is not iterable": (
            "This line goes through a value of type {0}, which has no items to go through."
        ),
        r"'(str|tuple)' object does not support item assignment": (
            "A {0} cannot be changed once it is made. Build a new one instead."
        ),
        r".*unhashable type: '(list|dict|set)'": (
            "A {0} can change, so it cannot be an item of a set or a key of a dict."
        ),
        r".*unhashable type: '(\w+)'": (
            "An item of a set or a key of a dict needs `__hash__`, and {0} has none. "
            "A class loses it by having `__eq__`."
        ),
    },
    "KeyError": {r"(?!.*empty)(.+)": "The key {0} is not there. `in` tells whether a key is there, before it is used."},
    "IndexError": {
        r".*\bempty\b": "This line takes an item from something that is empty.",
        r".*index out of range": (
            "This line uses an index that does not exist. The first is 0, so the last is one less than the length."
        ),
    },
    "ZeroDivisionError": {r".*\bzero\b": "This line divides by a value that is 0 here."},
    "ValueError": {
        r"(?:invalid literal for int\(\).*?|could not convert string to float): (.*)": (
            "The text {0} cannot be read as that kind of number."
        ),
        r"(?:too many|not enough) values to unpack": (
            "The number of names on the left differs from the number of values on the right."
        ),
        r".* not in list": "This line looks for an item that is not in the list.",
    },
    "RuntimeError": {
        r"(dictionary|Set) (?:keys )?changed (?:size )?during iteration": (
            "This loop goes through a collection while items are added to it or taken from it. Loop over a copy."
        )
    },
}


def diagnose(thrown: Thrown, program: Program) -> Diagnosis:
    kind = thrown.family[0]
    if kind == "NotImplementedError":
        return Diagnosis(unwritten=True)
    if kind == "RecursionError":
        return Diagnosis(too_deep=True)
    if re.search(r"\bassert\b" if kind == "AssertionError" else rf"\braise [\w.]*{re.escape(kind)}\b", thrown.code):
        return Diagnosis("Your own code raises this exception, at this line. Look at the condition that leads there.")
    if kind == "NameError" and (unknown := re.match(r"name '(\w+)' is not defined", thrown.message)):
        return _unknown_name(unknown[1], program)
    absent = re.match(r"'(\w+)' object has no attribute '(\w+)'", thrown.message) if kind == "AttributeError" else None
    if absent and any(owner.name == absent[1] for owner in program.classes):
        return _absent_attribute(absent[1], absent[2], program)
    return Diagnosis(meaning_of(thrown.message, [kind], _MEANINGS))


def _absent_attribute(owner: str, name: str, program: Program) -> Diagnosis:
    members = {member.name for found in program.classes if found.name == owner for member in found.members}
    alike = sorted(other for other in members if other.strip("_") == name.strip("_"))
    hint = f"This {owner} has no `{name}`. Check the spelling. An attribute exists only once it has been assigned."
    if name.startswith("_") and "__" in name[1:-2]:
        hint += " A name that begins with two underscores can be used only inside the class that assigns it."
    elif alike and name not in members:
        hint = f"This {owner} has no `{name}`, but it has `{alike[0]}`. The underscores are part of the name."
    elif name not in members and (parent := _skipped_parent(owner, name, program)):
        hint = (
            f"This {owner} has no `{name}`, which {parent}'s `__init__` assigns. {owner} has an `__init__` of its own, "
            f"so {parent}'s runs only if that one calls `super().__init__(...)`."
        )
    return Diagnosis(hint, cause=f"{owner} has no {name}", subject=name)


def _skipped_parent(owner: str, name: str, program: Program) -> str | None:
    """The superclass that has this field, if `owner` has a constructor that never calls another."""
    members = {found.name: {member.name: member for member in found.members} for found in program.classes}
    parent = next((found.extends.name for found in program.classes if found.name == owner and found.extends), "")
    own, inherited = members[owner].get("__init__"), members.get(parent, {}).get("__init__")
    is_skipped = own and not own.implicit and CONSTRUCTOR not in own.calls
    return parent if is_skipped and inherited and name.lstrip("_") in inherited.assigns else None


def _unknown_name(name: str, program: Program) -> Diagnosis:
    unknown = f"Python does not know the name `{name}` at this line."
    if name == "self":
        return Diagnosis(f"{unknown} It exists only in a method that has `self` as its first parameter.")
    if name in ("true", "false", "none", "null"):
        return Diagnosis(f"{unknown} Python writes `True`, `False` and `None`.")
    for owner in program.classes:
        for member in owner.members:
            if owner.kind != "module" and member.name.lstrip("_") == name.lstrip("_"):
                holder = owner.name if member.static else "self"
                return Diagnosis(f"{unknown} If you mean the one in {owner.name}, write `{holder}.{member.name}`.")
    if name in sys.stdlib_module_names or any(owner.name == name for owner in program.classes):
        hint = f"{unknown} A module, or a class from another file, has to be imported in each file that uses it."
        return Diagnosis(hint, cause=f"{name} is not imported")
    return Diagnosis(f"{unknown} Check its spelling, and that it is given a value or imported before this line runs.")
