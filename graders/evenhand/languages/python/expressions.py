"""Operators and library values, as Python source."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from evenhand.proxy.protocol import Tagged

_SIGNS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
    "xor": "^",
    "lshift": "<<",
    "rshift": ">>",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}
_FORMS = {
    **{name: f"{{0}} {sign} {{1}}" for name, sign in _SIGNS.items()},
    **{name: f"{{0}}.__{name}__({{1}})" for name in ("iadd", "isub", "imul")},  # `+=` is no expression
    "neg": "-{0}",
    "pos": "+{0}",
    "invert": "~{0}",
    "contains": "{1} in {0}",
    "getitem": "{0}[{1}]",
    "setitem": "{0}[{1}] = {2}",
    "delitem": "del {0}[{1}]",
    "compare": "-1 if {0} < {1} else 1 if {1} < {0} else 0",
    "step": "next({0})",
    "hasNext": "any(True for _ in ahead)",
}
_MAKERS = {
    "decimal": "decimal.Decimal",
    "fraction": "fractions.Fraction",
    "path": "pathlib.Path",
    "reader": "io.StringIO",
    **{kind: f"datetime.{kind}.fromisoformat" for kind in ("date", "time", "datetime")},
}


def operation(operator: str, operands: Sequence[str]) -> str:
    if operator in _FORMS:
        return _FORMS[operator].format(*operands)
    function, *arguments = operands if operator == "call" else (operator, *operands)
    return f"{function}({', '.join(arguments)})"


def constant(wire: Tagged, quoted: Callable[[str], str]) -> tuple[str, str]:
    """The module that a value needs, if any, and its expression."""
    match wire.kind:
        case "bytes":
            return "", repr(bytes.fromhex(wire.text))
        case "stream":
            return "io", f"io.BytesIO({bytes.fromhex(wire.text)!r})"
        case "file":
            return "", f'open({quoted(wire.text)}, encoding="utf-8")'
        case "duration":
            return "datetime", repr(timedelta(microseconds=int(wire.text)))
    return _MAKERS[wire.kind].partition(".")[0], f"{_MAKERS[wire.kind]}({quoted(wire.text)})"
