"""`reference/<assignment>/harmless.toml`: the mutants that need not be caught, and why."""

import json
from pathlib import Path
from typing import Any

from evenhand.errors import RubricError
from evenhand.intake import decode_text
from evenhand.rubric.course import Assignment
from evenhand.rubric.loader import read_toml

HEADER = "schema = 1"


def path_of(assignment: Assignment) -> Path:
    return assignment.reference("harmless.toml")


def mark_for(name: str) -> list[str]:
    """The lines that an author pastes."""
    return ["[[harmless]]", 'reason = ""', f"faults = [{json.dumps(name, ensure_ascii=False)}]"]


def read_marks(path: Path) -> list[str]:
    """The names of the marked mutants."""
    data = read_toml(path, decode_text) if path.exists() else {}
    if data and data.pop("schema", None) != 1:
        raise RubricError(f"{path} must begin with the line `{HEADER}`.")
    marks = data.pop("harmless", [])
    if data or not isinstance(marks, list):
        raise RubricError(f"{path}: each mark must begin with the line `[[harmless]]`.")
    return [name for index, mark in enumerate(marks, 1) for name in _names_in(mark, f"{path}: mark {index}")]


def _names_in(mark: Any, where: str) -> list[str]:
    match mark:
        case {"reason": str(reason), "faults": [*names], **others} if not others and all(
            isinstance(name, str) for name in names
        ):
            if not reason.strip():
                raise RubricError(f"{where} needs a reason. Say why the task leaves this free, or why nothing changes.")
            return [" ".join(name.split()) for name in names]
    raise RubricError(f'{where} must have just these two keys: reason = "..." and faults = ["...", "..."].')
