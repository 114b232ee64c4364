"""A quick look at a file, which needs neither a parser nor a JDK."""

import re
from collections.abc import Sequence
from functools import lru_cache

from evenhand.intake import File
from evenhand.languages.java.analysis.declarations import Piece, TypePiece, walk
from evenhand.languages.java.analysis.splitter import lay_out, surplus_of_braces
from evenhand.languages.java.analysis.tokens import tokenize
from evenhand.languages.outline import Survey

_TEST_LIBRARY = re.compile(r"(static)?(org\.junit|junit|org\.testng)\.")


@lru_cache(maxsize=64)
def survey(file: File) -> Survey:
    pieces = lay_out(file.text, file.stem, parses=surplus_of_braces(file.text) == 0)
    if not any(each.kind == "type" for each in pieces):
        pieces = lay_out(file.text, file.stem, parses=False)
    types = [each for each in walk(pieces) if isinstance(each, TypePiece)]
    programs = [each.path[0] for each in types if _is_program(each)]
    unnamed = [file.stem] if is_compact(pieces) else []
    declares = (*unnamed, *(each.name for each in types))
    imports = [each for each in pieces if each.kind == "import"]
    library = {each.name for each in imports if each.words[1:2] in (["java"], ["javax"])}
    mentions = frozenset(token.text for token in tokenize(file.text) if token.is_name)
    return Survey(
        declares=declares,
        provides=tuple(dict.fromkeys(unnamed or (*programs, *(each.name for each in types if not each.owner)))),
        refers=mentions - library - set(declares),
        mentions=mentions,
        package=package_of(pieces),
        runnable=bool(programs or unnamed),
        is_test=any(_TEST_LIBRARY.match("".join(each.words[1:])) for each in imports),
    )


def qualified_names(file: File) -> set[tuple[str, str]]:
    """The package and the name of each type that it provides."""
    return {(survey(file).package, name) for name in survey(file).provides}


def package_of(pieces: Sequence[Piece]) -> str:
    words = next((each.words[each.begin + 1 :] for each in pieces if each.kind == "package"), [])
    name = re.match(r"[\w$]+(?: \. [\w$]+)*", " ".join(words))
    return name[0].replace(" ", "") if name else ""


def is_compact(pieces: Sequence[Piece]) -> bool:
    """Whether the file is a class without a header, as Java 25 allows, rather than one with a misplaced brace."""
    first = next((each for each in pieces if each.kind != "import"), None)
    return any(
        each.kind == "method" and each.name == "main" and "static" not in each.words[: each.begin] for each in pieces
    ) and bool(first and first.kind != "package" and not any(each.damaged for each in walk(pieces)))


def _is_program(piece: TypePiece) -> bool:
    methods = {each.name for each in piece.children if each.kind == "method"}
    # Only the build can tell whether the superclass is one that the rubric supplies.
    return "main" in methods or ("run" in methods and "extends" in piece.words and "Thread" not in piece.words)
