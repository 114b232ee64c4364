"""Evenhand grades object-oriented programming assignments, in Java or Python, against one rubric.

>>> import evenhand
>>> evenhand.grade("reference/module02/python", "module02").score
49.0
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand.errors import EvenhandError, GraderError, InputError

if TYPE_CHECKING:
    from evenhand.grading.api import grade
    from evenhand.result import Result

__version__ = "0.2.0"
__all__ = ["EvenhandError", "GraderError", "InputError", "Result", "__version__", "grade"]

# Imported on first use, so that `evenhand --help` does not wait for the engine.
_HOMES = {"grade": "evenhand.grading.api", "Result": "evenhand.result"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evenhand' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
