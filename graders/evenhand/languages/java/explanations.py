"""The compiler's errors, in plain words."""

import re

from evenhand.languages.java.compiler import GAVE_UP, Error
from evenhand.languages.java.pieces import Piece, TypePiece

_OF_JAVA_UTIL = re.compile(
    r"(Array|Linked)?List|(Hash|Tree)?(Map|Set)|Collections?|Arrays|Objects|Random|Scanner|Comparator|Iterator|StringJoiner"
)
_SIGNS = {
    "';'": "A semicolon is missing, usually at the end of this line.",
    "')'": "A round bracket is opened and not closed, or something between the brackets is out of place.",
    "']'": "A square bracket is opened and not closed.",
    "'('": "An opening round bracket is missing here.",
    "'{'": "An opening brace is missing, or something before it is out of place.",
    "<identifier>": "A type or a name is missing here, or a statement lies outside any method.",
    "class,": "This code lies outside any class. Look for a closing brace that comes too early.",
}
# By the beginning of javac's key. The first that fits is taken.
_CODES = {
    GAVE_UP: "The file is too large or too deeply nested to compile, or it hides a class that Java itself needs.",
    "unclosed.str": "A string is opened with a quotation mark and not closed on the same line.",
    "unclosed.char": "Single quotes hold exactly one character. Text needs double quotes.",
    "unclosed.comment": "A comment is opened with /* and never closed.",
    "illegal.char": "This character has no meaning in Java. It may have come from a document or a web page.",
    "illegal.unicode.esc": "A backslash followed by u begins a character's code, even in a comment.",
    "illegal.esc": "In a string, a backslash begins an escape such as \\n, and this is not one.",
    "illegal.start": "Something is missing or out of place just before this point.",
    "statement.not.expected": "A statement lies outside any method.",
    "premature.eof": "The file ends while a brace or a bracket is still open.",
    "not.stmt": "This works out a value and does nothing with it, or part of the statement is missing.",
    "else.without.if": "This else has no if. Look at the braces, and for a semicolon straight after the condition.",
    "invalid.meth.decl": "Only a constructor has no return type, and it is named exactly like its class.",
    "missing.ret.stmt": "There is a way through this method that reaches its end without returning a value.",
    "missing.meth.body": "This method has no body. Look for a semicolon straight after its header.",
    "doesnt.exist": "Java knows no such package. Check the spelling, and that it needs no library that the task lacks.",
    "prob.found.req": "The value here is of another type than the one that is needed.",
    "cant.apply": "The arguments do not match the parameters, in number, order or type.",
    "operator.cant": "This operator does not work on values of these types.",
    "incomparable": "Values of these two types can never be equal.",
    "cant.deref": "A primitive value, such as an int, has no methods or fields.",
    "non-static": "This belongs to an object, but is used where there is none, as in a static method.",
    "report.access": "This member is not visible from here, because of how it was declared in its own class.",
    "var.might.not": "There is a way to reach this point without the variable having been given a value.",
    "var.not.init": "A final field must be given a value.",
    "cant.assign.val": "A final variable can be given a value only once.",
    "already.defined": "This name is declared twice in the same place.",
    "duplicate.class": "This class is declared twice.",
    "unreachable": "This can never run, because the code before it always leaves, or never ends.",
    "unreported.exception": "This can throw a checked exception, which must be caught or declared.",
    "method.does.not.override": "@Override is here, but no inherited method has this name and these parameters.",
    "does.not.override.abstract": "The class promises a method that it lacks. Compare the name and the parameters.",
    "override.weaker": "An overriding method must be at least as visible as the one that it overrides.",
    "override.incompatible": "An overriding method must return the same type as the one that it overrides.",
    "abstract.cant.be": "An abstract class or an interface has no objects of its own.",
    "call.must.be.first": "Before Java 25, a call of super(...) or this(...) must come first in a constructor.",
    "mod.not.allowed": "This kind of declaration cannot have this modifier.",
}
_OTHERWISE = "Java cannot compile this line. The cause may also lie just before it."


def explain(error: Error, piece: Piece | None, first_line: int) -> str:
    """`piece` is the declaration at fault, which begins at `first_line`."""
    if piece and not error.code.startswith("unclosed"):
        what = f"{piece.name or 'the code'}, which begins at line {first_line}"
        if piece.damaged and piece.kind != "type":
            return f"The braces do not match in {what}."
        if isinstance(piece, TypePiece) and error.code == "premature.eof":
            return f"A closing brace is missing in {what}."
    if error.code.startswith("cant.resolve"):
        return _unknown_name(error.message)
    if error.code.startswith("expected"):
        return next(
            (words for sign, words in _SIGNS.items() if error.message.startswith(sign)), _CODES["illegal.start"]
        )
    if (
        error.code.startswith("cant.apply")
        and piece
        and piece.kind in ("type", "constructor")
        and "constructor" in error.message
    ):
        return f"{_CODES['cant.apply']} A constructor that does not call super(...) calls it with no arguments."
    return next((words for code, words in _CODES.items() if error.code.startswith(code)), _OTHERWISE)


def _unknown_name(message: str) -> str:
    symbol = re.search(r"symbol: +(\w+) ([\w$]+)", message)
    kind, name = symbol.groups() if symbol else ("", "this name")
    if _OF_JAVA_UTIL.fullmatch(name):
        return f"{name} is in the package java.util, so it is known only where it has been imported."
    if kind == "class":
        return f"Java knows no type {name} here. Check its spelling, its package and the imports."
    if kind == "method":
        return f"There is no such method {name} here. Check its spelling, its arguments and what it is called on."
    return f"Java does not know {name} here. Check its spelling, and that it is declared where this line can see it."
