"""Java's names for the kinds of exception that a check may expect."""

KINDS = {
    "argument": ("IllegalArgumentException",),
    "state": ("IllegalStateException",),
    "index": ("IndexOutOfBoundsException",),
    "missing": ("NoSuchElementException", "EmptyStackException"),
    "arithmetic": ("ArithmeticException",),
    "file": ("IOException", "UncheckedIOException"),
    "any": ("Exception",),
}
ACCIDENTS = frozenset({"NullPointerException", "ClassCastException", "UnsupportedOperationException"})
