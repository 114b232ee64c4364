"""Recognises code for a newer JDK, which is this machine's shortcoming and not the student's mistake."""

import re
from collections.abc import Iterator, Sequence

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.java.analysis.splitter import split_declarations
from evenhand.languages.java.analysis.survey import is_compact
from evenhand.languages.java.analysis.syntax import descendants, line_of, parse, text_of
from evenhand.languages.java.toolchain.compiler import CompileError
from evenhand.languages.java.toolchain.jdk import HOW_TO_INSTALL, find_jdk

_ENDS = r"(?:(?:get|remove)(?:First|Last)\(\)|add(?:First|Last)\([^,\n]+\)|reversed\(\))"
_LIBRARY = {
    r"method (clamp)\(.*\s+location: class java\.lang\.Math": 21,
    r"method (repeat)\(.*\s+location: .*java\.lang\.StringBuilder": 21,
}
_SYNTAX = {
    "record_pattern": ("a record pattern", 21),
    "type_pattern": ("a pattern in a switch", 21),
    "underscore_pattern": ("an unnamed variable", 22),
}


def refuse_if_newer(file: File, errors: Sequence[CompileError], files: Sequence[File]) -> None:
    """Raise GraderError if a newer JDK would mend the `errors` of `file`, which is one of the program's `files`."""
    release = find_jdk().release
    for what, line, since in _novelties(file, errors, files):
        if since > release:
            raise GraderError(
                f"{file.path}, line {line}, uses {what}, which needs Java {since}, but the JDK here is {release}. "
                f"Grade it with a newer JDK. {HOW_TO_INSTALL}"
            )


def _novelties(file: File, errors: Sequence[CompileError], files: Sequence[File]) -> Iterator[tuple[str, int, int]]:
    """Each recent feature that the file uses, with its line and the release that brought it."""
    own = [name for other in files for name in re.findall(r"\bclass\s+(\w+)\s+extends\s+[\w.]*ArrayList\b", other.text)]
    lists = "|".join([r"java\.util\.(?:List|ArrayList|LinkedHashSet)", *own])
    library = _LIBRARY | {rf"method ({_ENDS})\s+location: .*(?:interface|class|type) [\w.]*\b(?:{lists})\b": 21}
    lines = file.text.split("\n")
    for error in errors:
        line = "".join(lines[error.line - 1 : error.line])
        for pattern, since in library.items():
            if found := re.search(pattern, error.message):
                yield f"the method {found[1].partition('(')[0]}", error.line, since
        if "variable IO\n" in error.message and re.search(r"\bIO\.(print|println|readln)\(", line):
            yield "the class IO", error.line, 25
        if re.match(r"\s*import\s+module\s+[\w.]+\s*;", line):
            yield "a module import", error.line, 25
    # A typo can look like new syntax, so that counts only in a file that is otherwise well formed.
    if errors[0].code.startswith(("cant.", "gave.up")) or (root := parse(file.text)).has_error:
        return
    if is_compact(split_declarations(file.text, file.stem, parses=True)):
        yield "a main method outside any class", errors[0].line, 25
    for node in descendants(root):
        if node.type in _SYNTAX:
            yield _SYNTAX[node.type][0], line_of(node), _SYNTAX[node.type][1]
        elif node.type == "switch_label" and text_of(node).split()[:2] == ["case", "null"]:
            yield "null as a case", line_of(node), 21
