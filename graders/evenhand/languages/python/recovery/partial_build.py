"""Cuts a file that does not compile into statements, by indentation, and keeps those that do."""

import ast
import keyword
import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from evenhand.intake import File
from evenhand.languages.python.analysis import declarations
from evenhand.languages.python.analysis.snippets import statement_at
from evenhand.languages.python.analysis.source import BrokenSpan, PythonSource, SpanKind
from evenhand.languages.python.analysis.splitter import DEFINITION, statement_starts, width_of
from evenhand.languages.python.analysis.syntax import indent_of
from evenhand.languages.python.toolchain.compiler import describe, parse
from evenhand.result import Problem

_CARRIES_ON = re.compile(r"\s*(?:(?:else|elif|except|finally)\b|[])}])")
_OPENS = re.compile(r"\s*(?:if|for|while|try|with|match)\b")
_FUNCTION = re.compile(r"\s*(?:(?:async\s+)?def\b|(?:(\w+)\s+)*\w+\s*\(.*\)\s*(?:->.*)?:\s*(?:#.*)?$)")
_CLASS = re.compile(r"\s*(?:(?:public\s+)?[Cc]lass\b|[A-Z]\w*\s*(?:\((?!\s*self\b).*\))?\s*:\s*(?:#.*)?$)")
_GUARD = re.compile(r"(?:if\b)?[\s(]*__name__\b|if\b.*__main__")
_METHOD = re.compile(r"\bdef\s+\w+\s*\(\s*(?:self|cls)\b")
_DEEPEST = 20
_MOST_STATEMENTS = 5000  # each is parsed behind as many blank lines as precede it, so the cost grows as the square


def parse_in_pieces(file: File, error: SyntaxError) -> PythonSource:
    """Parse as much as can be parsed of a file. `error` is what Python says of the whole."""
    partial = _PartialParse(file.path, file.text, error)
    return PythonSource(file, partial.tree, partial.breaks)


class _Block(NamedTuple):
    """The inside of a module, a class or a main guard."""

    opener: str  # a line that opens such a block, or "" for a module
    indent: str
    error: SyntaxError  # what Python says of the whole
    depth: int = 0


class _PartialParse:
    """Parses a broken file piece by piece. `tree` has a stub for each piece that fails, and `breaks` lists those."""

    def __init__(self, path: str, text: str, error: SyntaxError) -> None:
        self._path = path
        self._lines = text.split("\n")
        self._starts = statement_starts(text)
        self.breaks: dict[ast.stmt, BrokenSpan] = {}
        whole = range(len(self._lines))
        small = len(self._starts) <= _MOST_STATEMENTS
        body = self._block(whole, _Block("", "", error)) if small else []
        if not self.breaks:  # each piece is sound alone, as when a __future__ import comes late
            body.append(self._stub(whole[:0] if small else whole, describe(error, path, whole)))
        self.tree = ast.Module(body, [])

    def _block(self, span: range, block: _Block) -> list[ast.stmt]:
        """The statements in some lines of a block, with stubs for those that do not compile."""
        pieces: list[tuple[range, list[ast.stmt] | SyntaxError]] = []
        for piece in self._split(span, block):
            outcome = self._parse(piece, block)
            if pieces and self._belongs(piece, outcome, *pieces[-1], block):
                before, earlier = pieces.pop()
                piece = range(before.start, piece.stop)
                together = self._parse(piece, block)
                errors = (result for result in (together, earlier, outcome) if isinstance(result, SyntaxError))
                outcome = next(errors, together)
            pieces.append((piece, outcome))
        return [
            node
            for piece, outcome in pieces
            for node in (self._salvage(piece, outcome, block) if isinstance(outcome, SyntaxError) else outcome)
        ]

    def _split(self, span: range, block: _Block) -> list[range]:
        """The lines of each of a block's statements, as far as indentation tells."""
        cuts: list[int] = []
        header = previous = ""
        body_width: int | None = None
        for number in self._starts_in(span):
            line = self._lines[number]
            is_level = width_of(line) <= width_of(block.indent) and not _CARRIES_ON.match(line)
            # A definition that is a little too far in is still its own piece, unless a class takes it as a member.
            is_outside = width_of(line) < body_width if body_width else not _opens_block(header)
            is_member = _CLASS.match(header) or _GUARD.match(header)
            is_definition = DEFINITION.match(line) or _is_function(line)
            is_adrift = is_outside and (_CLASS.match(line) or (is_definition and not is_member))
            if previous.lstrip().startswith("@") and DEFINITION.match(line):
                header = line
            elif not cuts or is_level or is_adrift:
                cuts.append(number)
                header, body_width = line, None
            elif body_width is None and _opens_block(header):
                body_width = width_of(line)
            previous = line
        return [range(start, stop) for start, stop in pairwise([*cuts, span.stop])]

    def _parse(self, piece: range, block: _Block, more: str = "") -> list[ast.stmt] | SyntaxError:
        """Parse a piece alone, at its own lines and in its own kind of block."""
        above = [block.opener, f"{block.indent}pass"][: piece.start] if block.opener else []
        text = "\n".join([*[""] * (piece.start - len(above)), *above, self._text(piece).rstrip() + more, ""])
        try:
            body = parse(text).body
        except SyntaxError as error:
            return error
        if not block.opener:
            return body
        if len(body) > 1 or indent_of(self._lines[piece.start]) != block.indent:
            return block.error
        assert isinstance(body[0], ast.ClassDef | ast.If)
        return body[0].body[len(above) - 1 :]

    def _belongs(self, piece: range, outcome: object, before: range, earlier: object, block: _Block) -> bool:
        """Whether a piece is really the rest of the one before, as a line that strayed to the left is."""
        header, owner, text = self._header(piece), self._header(before), self._text(piece)
        fails, adjoins = isinstance(outcome, SyntaxError), bool(self._lines[piece.start - 1].strip())
        earlier_error = earlier.msg if isinstance(earlier, SyntaxError) else ""
        if _is_function(header):
            is_stray_method = _CLASS.match(owner) and not block.opener and _METHOD.search(header)
            return bool(is_stray_method and (fails or earlier_error))
        if _CLASS.match(header) or _GUARD.match(header):
            return False
        if not _is_function(owner) and not _CLASS.match(owner):
            return fails and "triple" in earlier_error + str(outcome) and bool(earlier_error)
        last_line = self._starts_in(before)[-1] + 1
        if adjoins and re.fullmatch(f"expected an indented block .* on line {last_line}", earlier_error):
            return True
        if block.opener.startswith("class") and _is_function(owner):
            return fails and not re.match(rf"{block.indent}[A-Z][A-Z\d_]*\b", header)
        is_adrift = isinstance(outcome, IndentationError) and "expected" not in outcome.msg.split()
        needs_function = fails and re.search(r"\b(?:self|return)\b", text) is not None
        return needs_function or (is_adrift and adjoins) or (fails and "triple" in earlier_error)

    def _salvage(self, piece: range, error: SyntaxError, block: _Block) -> list[ast.stmt]:
        """What can be kept of a piece that does not compile."""
        starts = self._starts_in(piece)
        statements = self._statements(piece)
        count = next((index for index, (_, text) in enumerate(statements) if not text.lstrip().startswith("@")), 0)
        header = self._lines[starts[count]]
        if error.lineno == block.error.lineno:  # the student's Python sees the line in its place, and so says this
            error = block.error
        problem = describe(error, self._path, piece if error is not block.error else range(len(self._lines)))
        node: ast.stmt | None = None
        if (_CLASS.match(header) or _GUARD.match(header)) and block.depth < _DEEPEST:
            body = range([*starts, piece.stop][count + 1], piece.stop)
            node = self._salvage_block(range(piece.start, body.start), body, error, block)
        elif _is_function(header) and (node := declarations.function(statements[count:])):
            self._note(node, problem, "function", piece)
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.decorator_list = declarations.decorators(statements[:count])
            node.end_lineno = piece.stop
        return [node or self._stub(piece, problem)]

    def _salvage_block(self, head: range, body: range, error: SyntaxError, outer: _Block) -> ast.stmt | None:
        """A class or a main guard. Its first line and each of its statements are judged by themselves."""
        line = self._header_line(head)
        is_class = bool(_CLASS.match(self._lines[line]))
        indent = self._member_indent(body, width_of(self._lines[line]), is_class)
        parsed = self._parse(head, outer, f"\n{indent}pass")
        node: ast.stmt | None
        if not isinstance(parsed, SyntaxError):
            node = parsed[0]
        elif is_class:
            node = declarations.empty_class(self._text(range(line, head.stop)), line + 1)
        else:
            node = statement_at(line + 1, "if __name__ == '__main__': pass")
        if not isinstance(node, ast.ClassDef | ast.If):
            return None
        known = len(self.breaks)
        inside = self._block(body, _Block("class _:" if is_class else "if _:", indent, error, outer.depth + 1))
        if isinstance(parsed, SyntaxError) or len(self.breaks) == known:
            problem = describe(parsed if isinstance(parsed, SyntaxError) else error, self._path, head)
            if is_class:
                self._note(node, problem, "class", head)
            else:
                inside.insert(0, self._stub(head, problem))
        node.body = inside or node.body
        node.end_lineno = body.stop
        return node

    def _member_indent(self, body: range, header_width: int, is_class: bool) -> str:
        """The indentation of most of a block's own statements, even if the first has another."""
        starts = (self._lines[number] for number in self._starts_in(body))
        lines = [line for line in starts if width_of(line) > header_width]
        if not lines:
            return " " * (header_width + 4)
        widest = width_of(lines[0]) + (width_of(lines[0]) - header_width) // 2
        members = [line for line in lines if is_class and DEFINITION.match(line) and width_of(line) <= widest]
        return Counter(map(indent_of, [*members, lines[0]])).most_common(1)[0][0]

    def _stub(self, piece: range, problem: Problem) -> ast.stmt:
        """A statement that raises the agent's marker, in place of what it would have assigned."""
        text = self._text(piece)
        targets = declarations.written_by(text)
        kind: SpanKind
        if re.match(r"\s*(?:from\b|[\w. ]*\bimport\b|try\b.*\s+(?:from|import)\b)", text):
            kind, targets = "import", []
        elif not text or re.match(r"""\s*["']""", text) or ("triple" in problem.message and not targets):
            kind, targets = "text", []
        else:
            kind = "assignment" if targets and not _OPENS.match(text) else "statement"
        code = "".join(f"{target} = " for target in targets) + f"__broken__({problem.cause!r})"
        node = statement_at(piece.start + 1, "pass" if kind == "text" else code)
        self._note(node, problem, kind, piece)
        return node

    def _note(self, node: ast.stmt, problem: Problem, kind: SpanKind, piece: range) -> None:
        text = self._text(piece)
        literals = declarations.literals_in("" if kind == "text" else text)
        fragments = [] if kind in ("text", "function", "class") else declarations.fragments(self._statements(piece))
        self.breaks[node] = BrokenSpan(problem, kind, text, literals, fragments)

    def _statements(self, piece: range) -> list[tuple[int, str]]:
        """The number of each statement's first line, and its text."""
        spans = pairwise([*self._starts_in(piece), piece.stop])
        return [(start + 1, self._text(range(start, stop))) for start, stop in spans]

    def _starts_in(self, span: range) -> list[int]:
        return self._starts[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.stop)]

    def _header_line(self, piece: range) -> int:
        undecorated = (number for number in self._starts_in(piece) if self._lines[number].lstrip()[0] != "@")
        return next(undecorated, piece.start)

    def _header(self, piece: range) -> str:
        return self._lines[self._header_line(piece)]

    def _text(self, piece: range) -> str:
        return "\n".join(self._lines[piece.start : piece.stop])


def _is_function(line: str) -> bool:
    """Whether a line begins a function, even without its `def`."""
    first = re.split(r"\W", line.strip())[0]
    is_other = keyword.iskeyword(first) and first not in ("def", "async")
    return bool(_FUNCTION.match(line[:500])) and not is_other and not _CLASS.match(line)


def _opens_block(line: str) -> bool:
    return bool(_is_function(line) or _CLASS.match(line) or _OPENS.match(line) or _GUARD.match(line))
