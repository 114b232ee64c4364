"""A quick look at a file, which needs neither a parser nor a JDK."""

import re
from collections.abc import Sequence
from functools import lru_cache

from evenhand.intake import File
from evenhand.languages.java.analysis.declarations import Declaration, TypeDeclaration, walk
from evenhand.languages.java.analysis.splitter import split_declarations, surplus_of_braces
from evenhand.languages.java.analysis.tokens import tokenize
from evenhand.languages.outline import Survey
from evenhand.languages.shared.graph import reachable

_TEST_LIBRARY = re.compile(r"(static)?(org\.junit|junit|org\.testng)\.")


@lru_cache(maxsize=64)
def survey(file: File) -> Survey:
    decls = split_declarations(file.text, file.stem, parses=surplus_of_braces(file.text) == 0)
    if not any(decl.kind == "type" for decl in decls):
        decls = split_declarations(file.text, file.stem, parses=False)
    types = [decl for decl in walk(decls) if isinstance(decl, TypeDeclaration)]
    programs = [found.path[0] for found in types if _is_program(found)]
    unnamed = [file.stem] if is_compact(decls) else []
    declares = (*unnamed, *(found.name for found in types))
    imports = [decl for decl in decls if decl.kind == "import"]
    library = {decl.name for decl in imports if decl.words[1:2] in (["java"], ["javax"])}
    mentions = frozenset(token.text for token in tokenize(file.text) if token.is_name)
    methods = [decl for decl in walk(decls) if decl.kind == "method"]
    return Survey(
        declares=declares,
        provides=tuple(dict.fromkeys(unnamed or (*programs, *(found.name for found in types if not found.owner)))),
        refers=mentions - library - set(declares),
        mentions=mentions,
        package=package_of(decls),
        runnable=bool(programs or unnamed),
        is_test=any(_TEST_LIBRARY.match("".join(decl.words[1:])) for decl in imports),
        functions=frozenset(method.name for method in methods if "static" in method.modifiers),
        methods=frozenset(method.name for method in methods),
    )


def qualified_names(file: File) -> set[tuple[str, str]]:
    """The package and the name of each type that it provides."""
    return {(survey(file).package, name) for name in survey(file).provides}


def files_reached(starts: Sequence[File], files: Sequence[File]) -> list[File]:
    """`starts`, and those of `files` whose types they use, directly or through another."""
    return reachable(starts, lambda user: (file for file in files if survey(user).refers & set(survey(file).provides)))


def package_of(decls: Sequence[Declaration]) -> str:
    words = next((decl.words[decl.begin + 1 :] for decl in decls if decl.kind == "package"), [])
    name = re.match(r"[\w$]+(?: \. [\w$]+)*", " ".join(words))
    return name[0].replace(" ", "") if name else ""


def is_compact(decls: Sequence[Declaration]) -> bool:
    """Whether the file is a class without a header, as Java 25 allows, rather than one with a misplaced brace."""
    first = next((decl for decl in decls if decl.kind != "import"), None)
    if not first or first.kind == "package" or any(decl.damaged for decl in walk(decls)):
        return False
    return any((decl.kind, decl.name) == ("method", "main") and "static" not in decl.modifiers for decl in decls)


def _is_program(decl: TypeDeclaration) -> bool:
    methods = {member.name for member in decl.children if member.kind == "method"}
    # Only the build can tell whether the superclass is one that the rubric supplies.
    return "main" in methods or ("run" in methods and "extends" in decl.words and "Thread" not in decl.words)
