"""A check's function as source text, for a reproduction."""

import ast
import builtins
import linecache
from functools import lru_cache
from types import CodeType, FunctionType


def source_of(function: object) -> str:
    """A Python expression for a built-in function, or for a lambda that needs nothing around it. Else ""."""
    name = getattr(function, "__qualname__", "")
    if name and name.partition(".")[0] in vars(builtins):
        first, _, rest = name.partition(".")
        found = getattr(vars(builtins)[first], rest, None) if rest else vars(builtins)[first]
        return name if found is function else ""
    if not isinstance(function, FunctionType) or function.__closure__ or function.__defaults__:
        return ""
    node = _lambda_of(function.__code__, function.__code__.co_filename)
    if node is None:
        return ""
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    own = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    own |= {part.id for part in names if isinstance(part.ctx, ast.Store)}
    outer = {part.id for part in names} - own
    return ast.unparse(node) if outer <= vars(builtins).keys() - function.__globals__.keys() else ""


@lru_cache(256)
def _lambda_of(code: CodeType, file: str) -> ast.Lambda | None:
    """The innermost lambda whose body holds all of the code's instructions."""
    if code.co_name != "<lambda>":
        return None
    starts = [(line or 0, column or 0) for line, _, column, end in code.co_positions() if end]
    holders = [
        node
        for node in _lambdas_in(file)
        if starts and (node.lineno, node.col_offset) <= min(starts)
        if max(starts) <= (node.end_lineno or 0, node.end_col_offset or 0)
        if tuple(argument.arg for argument in node.args.args) == code.co_varnames[: code.co_argcount]
    ]
    return holders[-1] if holders else None


@lru_cache(32)
def _lambdas_in(file: str) -> list[ast.Lambda]:
    return [node for node in ast.walk(ast.parse("".join(linecache.getlines(file)))) if isinstance(node, ast.Lambda)]
