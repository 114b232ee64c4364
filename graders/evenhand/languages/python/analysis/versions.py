"""Recognises code for a newer Python, which is this machine's shortcoming and not the student's mistake."""

import ast
import re
import sys

from evenhand.errors import GraderError
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.python.analysis.syntax import bound_by, dotted, only
from evenhand.languages.python.toolchain.compiler import parse, parse_only

_NEW_NAMES = {
    (3, 12): "typing.TypeAliasType itertools.batched math.sumprod random.binomialvariate collections.abc.Buffer",
    (3, 13): "typing.ReadOnly typing.TypeIs typing.NoDefault typing.is_protocol typing.get_protocol_members "
    "warnings.deprecated copy.replace math.fma enum.EnumDict statistics.kde re.PatternError",
    (3, 14): "annotationlib compression.zstd string.templatelib functools.Placeholder heapq.heappush_max "
    "heapq.heappop_max heapq.heapify_max heapq.heapreplace_max heapq.heappushpop_max operator.is_none "
    "operator.is_not_none",
    (3, 15): "builtins.frozendict builtins.sentinel math.integer math.fmax math.fmin math.isnormal "
    "math.issubnormal math.signbit re.prefixmatch typing.TypeForm typing.disjoint_base",
}
_VERSION_ADDING = {name: version for version, names in _NEW_NAMES.items() for name in names.split()}
_EXCEPTION = r"(?:\w+\.[\w.]+|[A-Z]\w+)"  # not the `e` of Python 2's `except ValueError, e`
# The syntax of 3.14 and 3.15: a pattern, and what an older Python would accept in its place.
_NEW_SYNTAX = [
    ((3, 14), rf"^([ \t]*except\b\*? *)({_EXCEPTION}(?: *, *{_EXCEPTION})+,?) *:", r"\1(\2):"),
    ((3, 14), r"""(?<![\w"'\\])(?:[tT][rR]?|[rR][tT])(?=["'])""", "f"),
    ((3, 15), r"^([ \t]*)lazy +(?=import\b|from\b)", r"\1"),
    ((3, 15), r"([\[({]\s*)\*\*?(?=[^,]*?\bfor\b|[\w.]+\(.*\)\s+for\b)", r"\1"),
    ((3, 15), r"(^[ \t]*case\b.*?)\+(?=\d)", r"\1"),
]
_TYPE_STATEMENT = r"(?m)^([ \t]*)type +(\w+) *(?:\[.*?\])? *="
_TYPE_PARAMETERS = r"(?m)^([ \t]*(?:async +)?(?:def|class) +\w+) *\[\*{0,2}\w.*?\](?= *[(:])"
_F_STRING = r"""(?<![\w"'])(?:[fF][rR]?|[rR][fF])(\"\"\"|'''|"|')"""
_LONGEST_FIELD = 300


def refuse_newer(source: PythonSource) -> None:
    """Raises GraderError if a newer Python would accept what this one cannot."""
    spans = (span for span in source.breaks.values() if "unicode error" not in span.problem.message)  # in any version
    needs = [(_syntax_version(span.text, span.kind == "class"), span.problem.line) for span in spans]
    needs += [(_VERSION_ADDING[name], line) for name, line in _library_names(source) if name in _VERSION_ADDING]
    version, line = max(needs, key=lambda need: need[0], default=((0, 0), 0))
    if version > sys.version_info[:2]:
        wanted, running = ".".join(map(str, version)), ".".join(map(str, sys.version_info[:2]))
        raise GraderError(
            f"{source.path}, line {line}, needs Python {wanted} or newer, and Evenhand is running on {running}. "
            "Install Evenhand under a newer Python, and grade this submission again."
        )


def _library_names(source: PythonSource) -> list[tuple[str, int]]:
    """What it takes from other modules. An import inside `try` or `if` does not count, as it may have a fallback."""
    imported = {alias.name for node in only(ast.Import, source.imports) for alias in node.names}
    imported -= {node.id for node in only(ast.Name, source.nodes) if isinstance(node.ctx, ast.Store)}  # `copy = text`
    attributes = only(ast.Attribute, source.nodes) if imported else []
    found = [(dotted(node), node.lineno) for node in attributes if dotted(node.value) in imported]
    found += [(f"builtins.{name.id}", name.lineno) for name in _new_builtins(source)]
    for node in source.tree.body:
        if isinstance(node, ast.ImportFrom):
            found += [(f"{node.module}.{alias.name}", node.lineno) for alias in node.names]
        elif isinstance(node, ast.Import):
            found += [(alias.name, node.lineno) for alias in node.names]
    return found


def _new_builtins(source: PythonSource) -> list[ast.Name]:
    """Calls of a built-in function of a newer Python, where the file gives that name no meaning of its own."""
    called = only(ast.Name, (node.func for node in only(ast.Call, source.nodes) if node.args))
    found = [name for name in called if f"builtins.{name.id}" in _VERSION_ADDING]
    if not found:
        return []
    bound = bound_by(*(node for node in source.nodes if isinstance(node, ast.stmt)))
    bound |= {node.arg for node in only(ast.arg, source.nodes)}
    return [name for name in found if bound.isdisjoint((name.id, "*"))]


def _syntax_version(text: str, is_header: bool) -> tuple[int, int]:
    """The version that a broken piece needs, if it compiles once the newer syntax is taken out of it."""
    if not text or _compiles(text, is_header):
        return (0, 0)
    has_default = any("=" in match[0] for match in re.finditer(_TYPE_PARAMETERS, text))
    older = re.sub(_TYPE_STATEMENT, r"\1\2 =", text)
    generics = ((3, 13) if has_default else (3, 12), _TYPE_PARAMETERS, r"\1")
    for version, pattern, replacement in [generics, *_NEW_SYNTAX]:
        older = re.sub(pattern, replacement, older, flags=re.MULTILINE)
        plain = _without_f_strings(older)
        if plain != text and _compiles(plain, is_header):
            return version
    return (0, 0)


def _compiles(text: str, is_header: bool) -> bool:
    above = "class _:\n" if text[0].isspace() else ""
    below = f"\n{' ' * 99}pass" if is_header else ""
    try:
        parse(above + text + below)
    except SyntaxError:
        return False
    return True


def _without_f_strings(text: str) -> str:
    """Empty each f-string whose fields are sound by the rules of 3.12, which let them hold any quotes."""
    position = 0
    while opening := re.compile(_F_STRING).search(text, position):
        end = _end_of_f_string(text, opening.end(), opening[1])
        text = f"{text[: opening.start()]}''{text[end:]}" if end else text
        position = opening.start() + 2
    return text


def _end_of_f_string(text: str, position: int, quotes: str) -> int | None:
    while position < len(text) and not text.startswith(quotes, position):
        if text.startswith(("{{", "}}", "\\"), position):
            position += 2
        elif text[position] == "{":
            ends = (match.end() for match in re.compile("}").finditer(text, position, position + _LONGEST_FIELD))
            position = next((end for end in ends if _is_field(text[position + 1 : end - 1])), len(text))
        elif text[position] == "}" or (text[position] == "\n" and len(quotes) == 1):
            return None
        else:
            position += 1
    return position + len(quotes) if position < len(text) else None


def _is_field(field: str) -> bool:
    for expression in (field, re.sub(r"=?\s*(?:![rsa])?(?::[^:'\"]*)?$", "", field, count=1)):
        try:
            parse_only(f"({_without_f_strings(expression)}\n)")
        except SyntaxError:
            continue
        return bool(expression.strip())
    return False
