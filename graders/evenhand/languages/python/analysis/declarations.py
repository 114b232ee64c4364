"""Reads what it can of a statement that does not parse. Of all this, only the frame of a class is ever run."""

import ast
import keyword
import re
from collections.abc import Sequence
from typing import TypeVar

from evenhand.languages.python.analysis.syntax import children
from evenhand.languages.python.toolchain.compiler import parse_only

Node = TypeVar("Node", bound=ast.AST)

_NAME = r"[^\W\d]\w*"
_USE = re.compile(rf"(?<![\w.])((?:super\s*\(?\)?\.)?{_NAME}(?:\.{_NAME})*)\s*(\(\s*\)|\(|=(?!=))?")
_NOT_CODE = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'""")
_LITERAL = re.compile(r"""#.*|\"\"\"[\s\S]*?\"\"\"|(["'])((?:\\.|(?!\1)[^\\\n])*)\1?|\b(\d\w*)""")
_WRITE = re.compile(
    rf"^\s*({_NAME}(?:\.{_NAME})?(?:\s*,\s*{_NAME})*)\s*(?:(?::[^=\n]*)?=(?!=)|\[.*\]\s*=|\.(?:append|add|update)\b)",
    re.MULTILINE,
)


def placed(node: Node, first: int, last: int | None = None) -> Node:
    """Put made-up code at a line of the student's file."""
    waiting: list[ast.AST] = [node]
    for inner in waiting:  # which grows as we go
        waiting += children(inner)
        if inner._attributes:
            vars(inner).update(lineno=first, end_lineno=first, col_offset=0, end_col_offset=0)
    vars(node).update(end_lineno=last or first)
    return node


def statement(text: str, line: int) -> ast.stmt | None:
    try:
        return placed(parse_only(text).body[0], line)
    except (SyntaxError, IndexError):
        return None


def made_up(text: str, line: int) -> ast.stmt:
    """A statement of our own, which always parses."""
    return placed(parse_only(text).body[0], line)


def words_in(text: str) -> list[str]:
    return [word for word in re.findall(_NAME, text) if word.isidentifier() and not keyword.iskeyword(word)]


def literals_in(text: str) -> set[str | int]:
    """Its numbers and short strings, one that lacks its closing quote included."""
    found: set[str | int] = set()
    for quote, content, number in _LITERAL.findall(text):
        match statement(f"{quote}{content}{quote}" if quote else number, 1):
            case ast.Expr(ast.Constant(str() | int() as value)):
                found.add(value)
    return found


def written_by(text: str) -> list[str]:
    """The names that a statement seems to assign or fill."""
    constant = re.match(r"\s*([A-Z][A-Z\d_]+)\b(?!\s*[.(]\w)", text)
    found = [name.strip() for match in _WRITE.finditer(text) for name in match[1].split(",")]
    found = found or ([constant[1]] if constant else [])
    return [name for name in dict.fromkeys(found) if statement(f"{name} = 0", 1)]


def decorators(lines: Sequence[tuple[int, str]]) -> list[ast.expr]:
    found = (statement(text.strip()[1:], line) for line, text in lines)
    return [node.value for node in found if isinstance(node, ast.Expr)]


def function(lines: Sequence[tuple[int, str]]) -> ast.FunctionDef | None:
    """A function from its statements, each with its line, the header first."""
    (line, header), *rest = lines
    match = re.match(rf"\s*(?:(?:async\s+)?def\s+|(?:\w+\s+)+(?=\w+\s*\())?({_NAME})\s*\(?(.*)", header, re.DOTALL)
    if not match:
        return None
    listed = match[2].rpartition(")")[0] if ")" in match[2] else _NOT_CODE.sub("", match[2]).strip().rstrip(":")
    names = [word for part in listed.split(",") for word in words_in(re.split("[:=]", part)[0])]
    node = statement(f"def {match[1]}({listed}): pass", line) or statement(
        f"def {match[1]}({', '.join(dict.fromkeys(names))}): pass", line
    )
    if not isinstance(node, ast.FunctionDef):
        return None
    node.body += [fragment for number, text in rest for fragment in _fragments(text.strip(), number)]
    return node


def frame(header: str, line: int) -> ast.ClassDef | None:
    """A class's name and bases."""
    words = [word for word in re.findall(r"[\w.]+(?:\s*=\s*[\w.]+)?", re.split("[#:]", header)[0]) if word != "extends"]
    name, *bases = [word for word in words if word.lower() not in ("class", "public", "pass")] or [""]
    if re.match(r"\s*class\s*\(", header):  # what follows is a base, not the name
        return None
    bases = [base for base in bases if not re.search(rf"\[[^]]*\b{re.escape(base)}\b", header)]
    node = statement(f"class {name}({', '.join(bases)}): pass", line)
    return node if isinstance(node, ast.ClassDef) else None


def _fragments(text: str, line: int) -> list[ast.stmt]:
    text = text.removeprefix("el") if text.startswith("elif") else text
    if whole := statement(text, line) or statement(f"{text}\n pass", line):
        return [whole]
    found = []
    for name, after in _USE.findall(_NOT_CODE.sub("", text)):
        ending = {"": "", "(": "(...)", "=": " = ..."}.get(after, "()")
        found.append(statement(re.sub(r"^super\W+", "super().", name) + ending, line))
    return [node for node in found if node and not isinstance(node, ast.Return | ast.Raise)]
