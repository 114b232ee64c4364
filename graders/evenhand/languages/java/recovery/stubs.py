"""The text that stands in for a declaration that does not compile. It never does the declaration's work."""

from collections.abc import Sequence

from evenhand.languages.java.analysis.declarations import Piece, TypePiece
from evenhand.languages.java.analysis.survey import package_of
from evenhand.languages.java.analysis.tokens import MODIFIERS
from evenhand.languages.java.signatures import quoted
from evenhand.result import Problem
from evenhand.rubric.names import edit_distance

ANY_ARGUMENTS = "evenhand$arguments"

_KEYWORDS = ("class", "interface", "enum", "record")


def stand_ins(piece: Piece, text: str, problem: Problem, upward: Sequence[str]) -> list[str]:
    """What to try in its place, in order, before removing it. `upward` has the types that `super(...)` takes."""
    if isinstance(piece, TypePiece):
        return _headers(piece, text)
    if piece.kind == "package":
        return [f"package {name};"] if (name := package_of([piece])) else []
    if piece.kind == "initialiser":
        return [f"{' '.join(piece.words[: piece.begin])} {{ {_raising(problem)}; }}"]
    if piece.kind not in ("method", "constructor") or not piece.header:
        return []
    body = throwing(problem, upward if piece.kind == "constructor" else ())
    modifiers = [word for word in piece.words[: piece.begin] if word in MODIFIERS - {"abstract", "native"}]
    plain = _with_modifiers(piece, modifiers, piece.begin, text, piece.header[-1].end)
    return [f"{header} {body}" for header in (text[piece.start : piece.header[-1].end], plain)]


def throwing(problem: Problem, upward: Sequence[str] = ()) -> str:
    arguments = ", ".join(f"({kind}) {_raising(problem)}" for kind in upward)
    return f"{{ {f'super({arguments}); ' * bool(upward)}throw (java.lang.Error) {_raising(problem)}; }}"


def any_constructor(owner: TypePiece) -> str:
    """The header of one that takes whatever is passed. Without it, Java would supply one that does nothing."""
    return f"{'public ' * ('enum' not in owner.words)}{owner.name}(java.lang.Object... {ANY_ARGUMENTS})"


def _headers(piece: TypePiece, text: str) -> list[str]:
    """Without its wrong modifiers, then without its interfaces too. A superclass cannot be done without."""
    words = piece.words
    keyword = next((index for index, word in enumerate(words) if word in _KEYWORDS), None)
    if keyword is None:
        return []
    allowed = {"public", "static", "private", "protected"} if piece.owner else {"public"}
    modifiers = [word for word in words[:keyword] if word in allowed or (word, words[keyword]) == ("abstract", "class")]
    whole = max(index for index, word in enumerate(words) if word not in "{;") + 1
    interfaces = next(
        (index for index in range(keyword + 2, whole) if edit_distance("implements", words[index]) is not None), whole
    )
    return [
        f"{_with_modifiers(piece, modifiers, keyword, text, piece.tokens[end - 1].end)} {{"
        for end in (whole, interfaces)
    ]


def _with_modifiers(piece: Piece, modifiers: list[str], rest: int, text: str, end: int) -> str:
    start = piece.tokens[rest].start
    return " ".join([*dict.fromkeys(modifiers), "\n" * text.count("\n", piece.start, start) + text[start:end]])


def _raising(problem: Problem) -> str:
    return f"evenhand.Broken.raise({quoted(problem.cause)})"
