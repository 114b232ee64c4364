"""What a failed `assert` expected and what it got, read from its source and from the values that it compared."""

import ast
import linecache
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from types import FrameType
from typing import Any, NamedTuple

from evenhand.grading.feedback.value_text import show
from evenhand.proxy.call import Call
from evenhand.proxy.codec.values import Described, Handle
from evenhand.proxy.fault import UNSET
from evenhand.proxy.protocol import Equals
from evenhand.proxy.session import Session
from evenhand.rubric.names import words

Values = tuple[Any, Any]  # expected, and actual

_UNKNOWN: Values = UNSET, UNSET
_MOST_OPTIONS = 12
_REWRITTEN = ast.BoolOp, ast.UnaryOp, ast.BinOp, ast.Call, ast.keyword, ast.Starred, ast.Attribute, ast.Compare
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "is": operator.is_,
    "<": operator.lt,
    ">": operator.gt,
    "in": lambda item, holder: item in holder,
    "!=": operator.ne,
    "is not": operator.is_not,
    ">=": operator.ge,
    "<=": operator.le,
    "not in": lambda item, holder: item not in holder,
}
_OPPOSITE = {"==": "!=", "is": "is not", "<": ">=", ">": "<=", "in": "not in"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_IN_WORDS = {
    "!=": "anything but",
    "is not": "anything but",
    "<": "less than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}


class Comparison(NamedTuple):
    """What pytest reports of each comparison in a failed `assert`, whether or not that one held."""

    operator: str
    left: Any
    right: Any
    frame: FrameType
    line: int
    instruction: int


class FailedAssert:
    """The `assert` at a line of a suite. Where its shape leaves doubt, it gives no values."""

    def __init__(self, frame: FrameType, line: int, comparisons: Sequence[Comparison], session: Session) -> None:
        self._frame = frame
        self._session = session
        self._last = session.focus or (session.calls[-1] if session.calls else None)
        source = "".join(linecache.getlines(frame.f_globals.get("__file__", ""), frame.f_globals))
        self._node = next((node for node in _asserts_in(source) if line in _lines_of(node)), None)
        lines = _lines_of(self._node) if self._node else ()
        self._comparisons = [made for made in comparisons if made.frame is frame and made.line in lines]

    def values(self) -> Values:
        if self._node is None:
            return _UNKNOWN
        demands = list(_demands(self._node.test, True))
        compared = list(_reported(self._node.test))
        compared.sort(key=lambda node: (node.end_lineno, node.end_col_offset))  # as they are evaluated
        if len(demands) == 1 and not compared:
            return self._of_truth(*demands[0])
        if not 0 < len(self._comparisons) <= len(compared):
            return _UNKNOWN
        node, made = compared[len(self._comparisons) - 1], self._comparisons[-1]
        for demand, wanted in demands:
            if demand is node and (len(demands) == 1 or _holds(made) is (not wanted)):
                return self._of_comparison(node, made, wanted)
            if len(demands) == 1 and isinstance(demand, ast.BoolOp) and wanted and demand.values == list(compared):
                return self._of_alternatives(compared)
        return _UNKNOWN

    def _of_truth(self, node: ast.expr, wanted: bool) -> Values:
        """The values of an `assert` with no comparison, if its subject is the last answer of the student's code."""
        match node:
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp(elt=item)]) if name in ("all", "any"):
                demands = list(_demands(item, wanted))
                stopped_there = (name == "all") is wanted and len(demands) == 1
                return self._of_truth(*demands[0]) if stopped_there else _UNKNOWN
            case ast.Call(func=ast.Attribute(attr=name)) | ast.Attribute(attr=name):
                is_answer = self._last is not None and self._is_named(self._last, name)
            case _:
                is_answer = self._value_of(node) is (not wanted)
        return (wanted, not wanted) if is_answer and self._last and self._last.value is (not wanted) else _UNKNOWN

    def _is_named(self, call: Call, name: str) -> bool:
        members = (member for owner in self._session.binding.classes.values() for member in owner.members)
        declared = {words(member.declared.name) for member in members if member.member is call.member}
        return words(name) in declared or (name == "equals" and isinstance(call.request, Equals))

    def _of_alternatives(self, nodes: Sequence[ast.Compare]) -> Values:
        """The values of an `assert` such as `size == 1 or size == 2`."""
        pairs = [self._of_comparison(node, made, True) for node, made in zip(nodes, self._comparisons, strict=False)]
        subjects = {(ast.dump(node.left), self._show(pair[1])) for node, pair in zip(nodes, pairs, strict=False)}
        if len(subjects) > 1 or len(pairs) < len(nodes) or any(expected is UNSET for expected, _ in pairs):
            return _UNKNOWN
        return Described(" or ".join(self._show(expected) for expected, _ in pairs)), pairs[0][1]

    def _of_comparison(self, node: ast.Compare, made: Comparison, wanted: bool) -> Values:
        """The values of a comparison. The left side is taken for the actual one, unless the source shows otherwise."""
        sign, left, right = made.operator if wanted else _OPPOSITE[made.operator], made.left, made.right
        is_mirrored = _is_literal(node.left) and not _is_literal(node.comparators[0])
        if len(node.ops) > 1:
            low, high = self._value_of(node.left), self._value_of(node.comparators[-1])
            if not wanted or len(node.ops) > 2 or (low is UNSET and high is UNSET) or sign not in _MIRRORED:
                return _UNKNOWN
            is_mirrored = left == low if low is not UNSET else right != high
        if sign in ("in", "not in"):
            is_text = isinstance(right, str) and not _is_literal(node.comparators[0])
            is_holder = is_mirrored or is_text or self._is_answer(node.comparators[0])
            return self._of_holder(sign, left, right) if is_holder else self._of_item(sign, left, right)
        if is_mirrored or (self._is_answer(node.comparators[0]) and isinstance(node.left, ast.Name)):
            sign, left, right = _MIRRORED.get(sign, sign), right, left
        return (Described(f"{_IN_WORDS[sign]} {self._show(right)}") if sign in _IN_WORDS else right), left

    def _is_answer(self, node: ast.expr) -> bool:
        """Whether it is the last call of the student's code, and the only one that could be meant."""
        calls = self._session.calls
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and calls):
            return False
        name = node.func.attr
        return self._is_named(calls[-1], name) and not any(self._is_named(call, name) for call in calls[:-1])

    def _of_holder(self, sign: str, item: Any, holder: Any) -> Values:
        word = "with" if sign == "in" else "without"
        if isinstance(holder, str):
            return Described(f"text {word} “{item}” in it"), holder
        return Described(f"a collection {word} {self._show(item)} in it"), holder

    def _of_item(self, sign: str, item: Any, options: Any) -> Values:
        if isinstance(options, range) and options and options.step == 1:
            text = f"a whole number from {options[0]} to {options[-1]}"
        elif isinstance(options, str):
            text = f"a part of “{options}”"
        elif not isinstance(options, list | tuple | set | frozenset | dict) or not options:
            return _UNKNOWN
        elif sign == "in" and isinstance(item, str) and isinstance(options, list):
            # Of several right texts, the nearest shows the difference best.
            return max(options, key=lambda option: SequenceMatcher(None, str(option), item[:500]).ratio()), item
        else:
            names = [self._show(option) for option in options]
            names = sorted(names) if isinstance(options, set | frozenset) else names
            if len(names) > _MOST_OPTIONS + 1:
                names[_MOST_OPTIONS:] = [f"one of {len(names) - _MOST_OPTIONS:,} more"]
            text = " or ".join(names)
        return Described(text if sign == "in" else f"anything but {text}"), item

    def _value_of(self, node: ast.expr) -> Any:
        """The value of a literal or a variable. Anything else would have to be run again."""
        if isinstance(node, ast.Name):
            return self._frame.f_locals.get(node.id, self._frame.f_globals.get(node.id, UNSET))
        return ast.literal_eval(node) if _is_literal(node) else UNSET

    def _show(self, value: Any) -> str:
        return show(value, self._session.binding.language)


@lru_cache(32)
def _asserts_in(source: str) -> list[ast.Assert]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Assert)]


def _lines_of(node: ast.Assert) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _demands(test: ast.expr, wanted: bool) -> Iterator[tuple[ast.expr, bool]]:
    """The parts that each have to be true, or false, for the whole to be as `wanted`."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield from _demands(test.operand, not wanted)
    elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) is wanted:
        for part in test.values:
            yield from _demands(part, wanted)
    else:
        yield test, wanted


def _reported(node: ast.AST) -> Iterator[ast.Compare]:
    """The comparisons that pytest reports. It does not look into a comprehension, a lambda or a subscript."""
    if isinstance(node, ast.Compare):
        yield node
    if isinstance(node, _REWRITTEN):
        for part in ast.iter_child_nodes(node):
            yield from _reported(part)


def _holds(made: Comparison) -> bool | None:
    has_proxy = isinstance(made.left, Handle) or isinstance(made.right, Handle)
    is_among = made.operator in ("in", "not in") and not isinstance(made.right, Handle)
    if not has_proxy or is_among or made.operator in ("==", "!=", "is", "is not"):  # any other would call it again
        with suppress(TypeError):
            return bool(_TESTS[made.operator](made.left, made.right))
    return None


def _is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True
