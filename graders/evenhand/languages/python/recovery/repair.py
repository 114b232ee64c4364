"""Mends a missing colon, comma or bracket, where there is only one way to do it."""

import ast
import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.intake import File
from evenhand.languages.base import Repair
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.python.analysis.splitter import statement_starts, width_of
from evenhand.languages.python.analysis.syntax import indent_of, last_name, nodes_in, only
from evenhand.languages.python.toolchain.compiler import parse, parse_only
from evenhand.result import Finding

_MOST_EDITS = 3
_MOST_TOKENS = 400  # in one statement, which is parsed several times for each
_TOKEN = re.compile(
    r"""\#.*|[rRbBfFtTuU]{0,2}(?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    r"|\d[\w.]*|\w+|->|[-+*/%<>=!:&|^]+=|\*\*|//|<<|>>|\S"
)
_HEADER = re.compile(r"\s*(?:async\s+)?(?:def|class|if|elif|else|for|while|try|except|finally|with)\b")
_OPERAND = re.compile(r"""[\w"'([{]|[-+*]$""")
_OPENERS, _CLOSERS = tuple("([{"), tuple(")]}")
# What has to stand before and after a line that begins with each word, for it to parse alone.
_SETTINGS = {
    "elif": ("if _: pass\n", ""),
    "else": ("if _: pass\n", ""),
    "except": ("try: pass\n", ""),
    "finally": ("try: pass\n", ""),
    "try": ("", "\nfinally: pass"),
    "@": ("", "\ndef _(): pass"),
}
_RESULTS = {"len": int, "int": int, "float": float, "str": str, "repr": str, "input": str}
_RETURN_NOTHING = {"print", "append", "extend", "insert", "remove", "sort", "shuffle", "__init__"}


class _Fix(NamedTuple):
    """Puts `new` in place of `old`, at a position in a statement. Either may be empty."""

    position: int
    old: str
    new: str
    is_rival: bool = False  # never made, but where it would do too, no other edit is certain

    def apply(self, text: str) -> str:
        after = text[self.position + len(self.old) :]
        return text[: self.position] + (self.new or (" " if re.match(r"\w", after) else "")) + after

    def describe(self, text: str) -> str:
        before = text[: self.position].rpartition("\n")[2].strip()
        after = text[self.position + len(self.old) :].partition("\n")[0].strip()
        if not after or after.startswith("#"):
            place = "at the end of this line"
        else:
            place = f"after `{before.split()[-1]}`" if before else "at the start of this line"
        if self.old and self.new:
            return f"Change the `{self.old}` {place} to `{self.new}`."
        if self.old:
            return f"Remove the `{self.old}` {place}."
        return f"Add a `{self.new}` {place}."


def repair(sources: Sequence[PythonSource]) -> Repair | None:
    files: list[File] = []
    edits: list[Finding] = []
    for source in sources:
        mended = _mend_file(source.file, _MOST_EDITS - len(edits)) if source.breaks else Repair([source.file], [])
        if mended is None:
            return None
        files += mended.files
        edits += mended.edits
    return Repair(files, edits) if edits else None


def _mend_file(file: File, room: int) -> Repair | None:
    """Make a file compile with no more than `room` edits."""
    lines = file.text.split("\n")
    edits: list[Finding] = []
    for span, has_body in _statements(file.text):
        text = "\n".join(lines[span.start : span.stop])
        while isinstance(error := _parse_alone(text, has_body), SyntaxError):
            edit = _only_edit(text, has_body, error) if len(edits) < room else None
            if edit is None:
                return None
            line = span.start + 1 + text.count("\n", 0, edit.position)
            edits.append(Finding(message=edit.describe(text), file=file.path, line=line))
            text = edit.apply(text)
        lines[span.start : span.stop] = text.split("\n")
    try:
        parse(whole := "\n".join(lines))
    except SyntaxError:
        return None
    return Repair([replace(file, data=whole.encode())], edits)


def _statements(text: str) -> Iterator[tuple[range, bool]]:
    """The lines of each statement or header, and whether a block follows it."""
    lines = text.split("\n")
    starts = [*statement_starts(text), len(lines)]
    lines.append("")
    index = 0
    while index < len(starts) - 1:
        first = starts[index]
        index += 1
        # Where a bracket is never closed, the lines inside it look like statements of their own.
        while index < len(starts) - 1 and _goes_on(lines[first : starts[index]], lines[starts[index]]):
            index += 1
        yield range(first, starts[index]), width_of(lines[starts[index]]) > width_of(lines[first])


def _goes_on(statement: list[str], line: str) -> bool:
    """Whether `line` belongs to a statement that has left a bracket open."""
    words = [token[0] for token in _tokens("\n".join(statement))]
    if sum(word in _OPENERS for word in words) <= sum(word in _CLOSERS for word in words):
        return False
    if _HEADER.match(statement[0]):
        return words[-1] in (",", "and", "or", *_OPENERS)
    return width_of(line) > width_of(statement[0]) or line.lstrip().startswith(_CLOSERS)


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if not token[0].startswith("#")]


def _parse_alone(text: str, has_body: bool) -> ast.Module | SyntaxError:
    """Parse one statement or header, with whatever has to stand round it."""
    text = text.removeprefix(indent_of(text))
    first = re.match(r"\w+|", text)
    word = "@" if text.startswith("@") else first[0] if first else ""
    before, after = _SETTINGS.get(word, ("", ""))
    body = "\n  case _: pass" if word == "match" else "\n  pass"
    attempts = [f"{before}{text}{body if has_body else ''}{after}\n"]
    if word == "case":
        attempts.append(f"match _:\n {attempts[0]}")
    errors = []
    for attempt in attempts:
        try:
            return parse_only(attempt)
        except SyntaxError as error:
            errors.append(error)
    return errors[0]


def _only_edit(text: str, has_body: bool, error: SyntaxError) -> _Fix | None:
    """The edit after which a statement parses, unless another would give it another meaning."""
    tokens = _tokens(text)
    if not tokens or len(tokens) > _MOST_TOKENS:
        return None
    last = tokens[-1]
    if has_body and last[0] != ":" and (_HEADER.match(text) or tokens[0][0] in ("match", "case")):
        return _Fix(last.start(), ";", ":") if last[0] == ";" else _Fix(last.end(), "", ":")
    meanings: dict[str, _Fix] = {}
    words = [token[0] for token in tokens]
    is_balanced = all(words.count(opener) == words.count(closer) for opener, closer in ("()", "[]", "{}"))
    for edit in _separators(tokens, error) if is_balanced else _bracket_edits(tokens):
        tree = _parse_alone(edit.apply(text), has_body)
        if isinstance(tree, ast.Module) and _makes_sense(tree):
            meanings.setdefault(ast.dump(tree), edit)
    if len(meanings) != 1:
        return None
    [edit] = meanings.values()
    return None if edit.is_rival else edit


def _bracket_edits(tokens: list[re.Match[str]]) -> Iterator[_Fix]:
    """The edits that may balance the brackets, likeliest first: of two with one meaning, the first is reported."""
    words = ["", "", *(token[0] for token in tokens), ""]
    places = list(zip(words, words[1:], tokens, words[3:], strict=False))[::-1]
    for _, _, token, after in places:
        is_mid_list = token[0] in (",", *_OPENERS) and _OPERAND.match(after)
        is_before_arguments = after in ("(", "[")
        is_before_last_comma = token is tokens[-2:][0] and after == ","
        if not (is_mid_list or is_before_arguments or is_before_last_comma):
            yield from (_Fix(token.end(), "", closer) for closer in _CLOSERS)
    for _, before, token, _ in places:
        if token[0] in _CLOSERS:
            yield _Fix(token.start(), token[0], "", is_rival=before not in _CLOSERS)
            yield from (_Fix(token.start(), token[0], other) for other in _CLOSERS)
    for earlier, before, token, _ in places:
        is_call = before in _CLOSERS or (before.isidentifier() and not keyword.iskeyword(before))
        if token[0] in _OPENERS and not is_call:
            yield from (_Fix(token.start(), token[0], other, is_rival=True) for other in ("", *_OPENERS))
        if token[0] not in _CLOSERS or earlier == ".":
            yield from (_Fix(token.start(), "", opener, is_rival=True) for opener in _OPENERS)


def _separators(tokens: list[re.Match[str]], error: SyntaxError) -> Iterator[_Fix]:
    """Commas and colons, and the operators that might be missing in their place."""
    is_comma = "forgot a comma" in error.msg and tokens[0][0] != "def"
    for token in tokens:
        follows_self = token[0] == "self" and tokens[0][0] == "def"
        for sign in "," if is_comma or follows_self else ",:+.=":
            yield _Fix(token.end(), "", sign, is_rival=sign in "+.=")


def _makes_sense(tree: ast.Module) -> bool:
    """Whether anybody could mean it. Nobody means `print(a), b` or `cards.append(a).b()`, though they parse."""
    for use in only(ast.Attribute, nodes_in(tree)):  # nor `len(self).cards`
        result = _RESULTS.get(last_name(use.value)) if isinstance(use.value, ast.Call) else None
        if result and not hasattr(result, use.attr):
            return False
    values = {node.value for node in tree.body if isinstance(node, ast.Expr)}
    calls = only(ast.Call, nodes_in(tree))
    is_useful = all(isinstance(value, ast.Call | ast.Await | ast.Yield | ast.YieldFrom) for value in values)
    return is_useful and all(call in values for call in calls if last_name(call.func) in _RETURN_NOTHING)
