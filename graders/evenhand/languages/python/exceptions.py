"""Python's names for the kinds of exception that a check may expect."""

KINDS = {
    "argument": ("ValueError",),
    "state": ("RuntimeError",),
    "index": ("IndexError",),
    "missing": ("LookupError", "StopIteration"),
    "arithmetic": ("ZeroDivisionError", "ArithmeticError"),
    "file": ("OSError",),
    "any": ("Exception",),
}
ACCIDENTS = frozenset(
    {"AttributeError", "NameError", "UnboundLocalError", "TypeError", "RecursionError", "NotImplementedError"}
)
