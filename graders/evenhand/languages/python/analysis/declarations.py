"""Reads names, parameters and bases out of statements that do not parse, so that they can still be outlined."""

import ast
import re
from collections.abc import Sequence

from evenhand.languages.python.analysis.snippets import try_statement_at
from evenhand.languages.python.analysis.syntax import NAME, words_in

_USE = re.compile(rf"(?<![\w.])((?:super\s*\(?\)?\.|\.)?{NAME}(?:\.{NAME})*)\s*(\(\s*\)|\(|=(?!=))?")
_NOT_CODE = re.compile(r"""#.*|(\"\"\"|''')[\s\S]*?\1|(["'])(?:\\.|(?!\2)[^\\\n])*\2?""")
_LITERAL = re.compile(r"""#.*|\"\"\"[\s\S]*?\"\"\"|(["'])((?:\\.|(?!\1)[^\\\n])*)\1?|\b(\d\w*)""")
_WRITE = re.compile(
    rf"^\s*({NAME}(?:\.{NAME})?(?:\s*,\s*{NAME})*)\s*(?:(?::[^=\n]*)?=(?!=)|\[.*\]\s*=|\.(?:append|add|update)\b)",
    re.MULTILINE,
)


def literals_in(text: str) -> frozenset[str | int]:
    """Its numbers and short strings, one that lacks its closing quote included."""
    found: set[str | int] = set()
    for quote, content, number in _LITERAL.findall(text):
        match try_statement_at(1, f"{quote}{content}{quote}" if quote else number):
            case ast.Expr(ast.Constant(str() | int() as value)):
                found.add(value)
    return frozenset(found)


def written_by(text: str) -> list[str]:
    """The names that a statement seems to assign or fill."""
    constant = re.match(r"\s*([A-Z][A-Z\d_]+)\b(?!\s*[.(]\w)", text)
    found = [name.strip() for match in _WRITE.finditer(text) for name in match[1].split(",")]
    found = found or ([constant[1]] if constant else [])
    return [name for name in dict.fromkeys(found) if try_statement_at(1, f"{name} = 0")]


def decorators(lines: Sequence[tuple[int, str]]) -> list[ast.expr]:
    """Those of the decorators that parse. Each text comes after the number of its line."""
    found = (try_statement_at(line, text.strip()[1:]) for line, text in lines)
    return [node.value for node in found if isinstance(node, ast.Expr)]


def function(lines: Sequence[tuple[int, str]]) -> ast.FunctionDef | None:
    """A function with the name, the parameters and as much of the body as can be read. It is never run."""
    (line, header), *rest = lines
    match = re.match(rf"\s*(?:(?:async\s+)?def\s+|(?:\w+\s+)+(?=\w+\s*\())?({NAME})\s*\(?(.*)", header, re.DOTALL)
    if not match:
        return None
    listed = _parameter_list(match[2])
    names = [word for part in listed.split(",") for word in words_in(re.split("[:=]", part)[0])]
    node = try_statement_at(line, f"def {match[1]}({listed}): pass")
    node = node or try_statement_at(line, f"def {match[1]}({', '.join(dict.fromkeys(names))}): pass")
    if not isinstance(node, ast.FunctionDef):
        return None
    node.body += fragments(rest)
    return node


def _parameter_list(text: str) -> str:
    """What follows a function's opening bracket, up to the bracket that closes it, if one does."""
    code, depth = _NOT_CODE.sub(lambda found: " " * len(found[0]), text), 1
    for index, character in enumerate(code):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if not depth:
            return text[:index]
    return code.strip().rstrip(":")


def empty_class(header: str, line: int) -> ast.ClassDef | None:
    """An empty class with the name and the bases that a broken first line gives."""
    words = [word for word in re.findall(r"[\w.]+(?:\s*=\s*[\w.]+)?", re.split("[#:]", header)[0]) if word != "extends"]
    name, *bases = [word for word in words if word.lower() not in ("class", "public", "pass")] or [""]
    if re.match(r"\s*class\s*\(", header):  # what follows is a base, not the name
        return None
    bases = [base for base in bases if not re.search(rf"\[[^]]*\b{re.escape(base)}\b", header)]
    node = try_statement_at(line, f"class {name}({', '.join(bases)}): pass")
    return node if isinstance(node, ast.ClassDef) else None


def fragments(lines: Sequence[tuple[int, str]]) -> list[ast.stmt]:
    """Each statement that parses alone. Of the others, one for each name that is read, called or assigned."""
    found: list[ast.stmt | None] = []
    for line, text in lines:
        text = re.sub("^elif", "if", text.strip())
        if whole := try_statement_at(line, text) or try_statement_at(line, f"{text}\n pass"):
            found.append(whole)
            continue
        for name, after in _USE.findall(_NOT_CODE.sub("", text)):
            name = re.sub(r"^\.", "(...).", re.sub(r"^super\W+", "super().", name))
            ending = {"": "", "(": "(...)", "=": " = ..."}.get(after, "()")
            found.append(try_statement_at(line, name + ending) if words_in(name) else None)
    return [node for node in found if node]
