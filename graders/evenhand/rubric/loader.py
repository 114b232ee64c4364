"""Reading `rubric.toml`, and saying exactly what is wrong with it."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from evenhand.errors import RubricError
from evenhand.rubric.model import Rubric

_PLAIN = {
    "extra_forbidden": "unknown key",
    "missing": "this key is missing",
    "tuple_type": "must be a list in [ ]",
    "model_type": "must be a table",
    "string_pattern_mismatch": "may hold only letters, digits, '_', '-' and '.'",
}
_TOP_LEVEL_KEYS = ("functions", "libraries", "languages", "package", "archive", "reveal", "repair_penalty")


def _utf8(data: bytes) -> str:
    """TOML is UTF-8 by its specification. Editors may add a byte order mark, which tomllib refuses."""
    return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))


def read_toml(path: Path, decode: Callable[[bytes], str] = _utf8) -> dict[str, Any]:
    """Read one of a course's TOML files. One that is for a newer Evenhand is refused."""
    try:
        data = tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise RubricError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise RubricError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise RubricError(f"{path} is not valid TOML: {error}") from error
    if isinstance(data.get("schema"), int) and data["schema"] > 1:
        raise RubricError(f"{path}: schema {data['schema']} is newer than this Evenhand reads. Upgrade Evenhand.")
    return data


def load_rubric(path: Path) -> Rubric:
    data = read_toml(path)
    try:
        return Rubric.model_validate(data)
    except ValidationError as error:
        # A list whose only entry is wrong is also reported as too short, which would mislead.
        mistakes = [mistake for mistake in error.errors() if mistake["type"] != "too_short"] or error.errors()
        raise RubricError("\n".join(f"{path}: {_describe(mistake, data)}" for mistake in mistakes[:10])) from error


def _describe(mistake: ErrorDetails, data: Any) -> str:
    """The key, as in `section[card].points`, and what is wrong with it."""
    key = ""
    for part in mistake["loc"]:
        try:
            data = data[part]
        except (LookupError, TypeError):
            data = None
        if isinstance(part, str):
            key += f".{part}"
        else:
            key += f"[{data['id'] if isinstance(data, dict) and 'id' in data else part + 1}]"
    cause = _PLAIN.get(mistake["type"]) or mistake["msg"].removeprefix("Value error, ")
    if mistake["type"] == "extra_forbidden" and mistake["loc"][-1] in _TOP_LEVEL_KEYS:
        cause += ". Move it above the first table in [ ]"
    return f"{key[1:]}: {cause}" if key else cause
