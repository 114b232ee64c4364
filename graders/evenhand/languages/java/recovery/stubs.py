"""Stubs: text that takes the place of a declaration that does not compile, and throws when it is used."""

from collections.abc import Sequence

from evenhand.languages.java.analysis.declarations import Declaration, TypeDeclaration
from evenhand.languages.java.analysis.survey import package_of
from evenhand.languages.java.analysis.tokens import MODIFIERS, quoted
from evenhand.result import Problem
from evenhand.rubric.names import edit_distance

ANY_ARGUMENTS = "evenhand$arguments"

_KEYWORDS = ("class", "interface", "enum", "record")


def stubs_for(decl: Declaration, text: str, problem: Problem, upward: Sequence[str]) -> list[str]:
    """What to try in place of `decl`, in order, before removing it. `upward` has the types of `super`'s parameters."""
    if isinstance(decl, TypeDeclaration):
        return _headers(decl, text, ["non-sealed"] if problem.message.startswith("sealed, non-sealed") else [])
    if decl.kind == "package":
        return [f"package {name};"] if (name := package_of([decl])) else []
    if decl.kind == "initialiser":
        return [f"{' '.join(decl.modifiers)} {{ {_raising(problem)}; }}"]
    if decl.kind not in ("method", "constructor") or not decl.header:
        return []
    body = throwing(problem, upward if decl.kind == "constructor" else ())
    modifiers = [word for word in decl.modifiers if word in MODIFIERS - {"abstract", "native"}]
    plain = _with_modifiers(decl, modifiers, decl.begin, text, decl.header[-1].end)
    return [f"{header} {body}" for header in (text[decl.start : decl.header[-1].end], plain)]


def throwing(problem: Problem, upward: Sequence[str] = ()) -> str:
    arguments = ", ".join(f"({kind}) {_raising(problem)}" for kind in upward)
    call = f"super({arguments}); " if upward else ""
    return f"{{ {call}throw (java.lang.Error) {_raising(problem)}; }}"


def any_constructor(owner: TypeDeclaration) -> str:
    """The header of a constructor that takes any arguments. Without it, Java would supply one that does nothing."""
    modifier = "" if "enum" in owner.words else "public "
    return f"{modifier}{owner.name}(java.lang.Object... {ANY_ARGUMENTS})"


def _headers(decl: TypeDeclaration, text: str, lacking: list[str]) -> list[str]:
    """A type's header with its modifiers mended, then without each interface in turn, then without them all."""
    words = decl.words
    keyword = next((index for index, word in enumerate(words) if word in _KEYWORDS), None)
    if keyword is None:
        return []
    allowed = {"public", "static", "private", "protected"} if decl.owner else {"public"}
    modifiers = [word for word in words[:keyword] if word in allowed or (word, words[keyword]) == ("abstract", "class")]
    modifiers += lacking
    whole = max(index for index, word in enumerate(words) if word not in "{;") + 1
    first = next(
        (index for index in range(keyword + 2, whole) if edit_distance("implements", words[index]) is not None), whole
    )
    full, bare = (_with_modifiers(decl, modifiers, keyword, text, decl.tokens[end - 1].end) for end in (whole, first))
    names = _listed(words[first + 1 : whole])
    fewer = [", ".join(other for other in names if other != name) for name in names] if len(names) > 1 else []
    return [f"{header} {{" for header in (full, *(f"{bare} implements {rest}" for rest in fewer), bare)]


def _listed(words: Sequence[str]) -> list[str]:
    """The types in a list with commas."""
    types, depth = [""], 0
    for word in words:
        depth += (word == "<") - (word == ">")
        if word == "," and depth == 0:
            types.append("")
        else:
            types[-1] += f"{word} "
    return types


def _with_modifiers(decl: Declaration, modifiers: list[str], rest: int, text: str, end: int) -> str:
    start = decl.tokens[rest].start
    return " ".join([*dict.fromkeys(modifiers), "\n" * text.count("\n", decl.start, start) + text[start:end]])


def _raising(problem: Problem) -> str:
    return f"evenhand.Broken.raise({quoted(problem.cause)})"
