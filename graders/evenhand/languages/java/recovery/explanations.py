"""The compiler's errors, in plain words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from evenhand.languages.java.analysis.declarations import Declaration
from evenhand.languages.java.analysis.imports import is_library, jdk_classes, unknown_type
from evenhand.languages.java.recovery.patched_source import PatchedSource
from evenhand.languages.java.toolchain.compiler import GAVE_UP, CompileError

AMBIGUOUS_TYPE = re.compile(r"reference to ([A-Z]\w*) is ambiguous\s+both \w+ ([\w.]+) in \S+ and \w+ ([\w.]+) in")

_USUAL_PACKAGES = ("java.util.", "java.io.", "java.nio.", "java.math.", "java.text.", "java.time.", "javax.swing.")
_ENDS_STATEMENT = re.compile(r"[ \t]*(?:$|//|/\*|\}|this\.|return\b)", re.MULTILINE)
_SIGNS = {
    "';'": "A semicolon is missing at the end of a statement on this line.",
    "')'": "A round bracket is opened and not closed, or something between the brackets is out of place.",
    "']'": "A square bracket is opened and not closed.",
    "'('": "An opening round bracket is missing here.",
    "'{'": "An opening brace is missing, or something before it is out of place.",
    "'}'": "A comma or a closing brace is missing here.",
    "',', ')'": "A comma or a closing round bracket is missing here.",
    "')' or ','": "A comma, an operator or a closing round bracket is missing here.",
    ":": "A colon is missing here, or another sign stands in its place.",
    ">": "An angle bracket is opened and not closed.",
    "<identifier>": "A type or a name is missing here, a word is misspelt, or a statement lies outside any method.",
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
    "premature.eof": "The file ends in the middle of something. Usually a brace or a bracket is still open.",
    "not.stmt": "This works out a value and does nothing with it, or part of the statement is missing.",
    "else.without.if": "This else has no if. Look at the braces, and for a semicolon straight after the condition.",
    "invalid.meth.decl": "Only a constructor has no return type, and it is named exactly like its class.",
    "missing.ret.stmt": "There is a way through this method that reaches its end without returning a value.",
    "missing.meth.body": "This method has no body. Look for a semicolon straight after its header.",
    "intf.expected": "Only an interface can follow `implements`. A class follows `extends`.",
    "no.intf.expected": "A class `implements` an interface. Only another class can follow `extends`.",
    "type.doesnt.take": "This type takes nothing in angle brackets. Check that the right one is imported.",
    "type.found.req": "A primitive type cannot be used here. Use its class, such as Integer for int.",
    "array.req": "Square brackets work only on an array. A list has get(...), and a String has charAt(...).",
    "foreach.not.applicable": "This kind of loop needs an array, or something Iterable such as a list.",
    "break.outside": "A break belongs inside a loop or a switch.",
    "enum.label": "A case of an enum is one of its values, without the enum's name before it.",
    "enum.cant.be.inst": "An enum has only the values that it lists, so `new` cannot make another.",
    "ref.ambiguous": "This could mean either of two things, and Java cannot tell which.",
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
    "non.sealed": "A subclass of a sealed class must itself be marked final, sealed or non-sealed.",
    "cant.inherit.from.sealed": "A sealed type can be extended only by those that it lists after `permits`.",
    "mod.not.allowed": "This kind of declaration cannot have this modifier.",
}
_OTHERWISE = "Java cannot compile this line. The cause may also lie just before it."


def explain(error: CompileError, decl: Declaration | None, source: PatchedSource, unknown: Sequence[str]) -> str:
    """Explain an error in `decl`. `unknown` has all the types that its file lacks."""
    if decl and not error.code.startswith("unclosed") and (shape := _wrong_shape(error, decl, source)):
        return shape
    if error.code.startswith("cant.resolve"):
        return _unknown_name(error, decl, unknown)
    if error.code == "doesnt.exist":
        return _unknown_package(error, decl, unknown)
    if twins := AMBIGUOUS_TYPE.match(error.message):
        return f"Both {twins[2]} and {twins[3]} are imported. Remove one import, or import the right one by name."
    if error.code == "prob.found.req" and (advice := _wrong_type(error, source)):
        return advice
    if error.message == "';' expected" and not _ENDS_STATEMENT.match(source.text, source.locate(error.offset)[0]):
        return (
            "Java cannot read on from the middle of this line. "
            "Look for a misspelt word, a space in a name, or a sign that is missing or extra."
        )
    if error.code.startswith("expected"):
        fitting = (words for sign, words in _SIGNS.items() if error.message.startswith(sign))
        return next(fitting, _CODES["illegal.start"])
    if error.code.startswith("cant.apply") and decl and _lacks_super(error, decl):
        return "A constructor that does not call super(...) calls it with no arguments, and the superclass needs some."
    if error.code.startswith("cant.apply") and (advice := _missing_supertype(error)):
        return advice
    is_about_types = error.code.startswith(("operator.cant", "prob.found.req", "unexpected.type"))
    if is_about_types and _assigns_in_test(error, source):
        return "A single = stores a value. To compare two values, Java uses ==."
    return next((words for code, words in _CODES.items() if error.code.startswith(code)), _OTHERWISE)


def _wrong_shape(error: CompileError, decl: Declaration, source: PatchedSource) -> str | None:
    name = "the constructor" if decl.kind == "constructor" else decl.name or "the code"
    what = f"{name}, which begins at line {source.line_at(decl.start)}"
    if decl.words == ["}"]:
        return "This closing brace has no opening one. It, or one above it, is one too many."
    if decl.damaged and decl.kind != "type":
        return f"The braces do not match in {what}."
    if decl.kind == "type" and error.code == "premature.eof":
        return f"A closing brace is missing in {what}."
    if error.code.startswith("enum.constant") or (decl.kind == "values" and error.code.startswith("expected")):
        return "An enum's values are names, with a comma between each two. If more follows, a semicolon ends them."
    if decl.kind == "type" and error.code.startswith("expected") and not decl.damaged:
        return "Java cannot read this header. Check each word, as in `public class Name extends Other {`."
    if decl.kind == "stray" and not decl.owner and decl.words[-1] == ";" and error.code.startswith("expected"):
        return "This lies outside any class, and is no import or package line that Java can read."
    return None


def _wrong_type(error: CompileError, source: PatchedSource) -> str | None:
    if wanted := re.search(r"java\.lang\.Object cannot be converted to (?:\w+\.)*(\w+)$", error.message):
        return f"Java knows only that this is an Object. If you know better, write the cast `({wanted[1]})` before it."
    is_sum = source.text.startswith("+", source.locate(error.offset)[0])
    if is_sum and error.message.endswith(" int cannot be converted to java.lang.String"):
        return 'Adding numbers or chars gives a number. To join them as text, begin with `"" +`.'
    return None


def _missing_supertype(error: CompileError) -> str | None:
    """Where javac complains of a call's arguments, and the cause is in a class's header."""
    if error.message.startswith("constructor Object in class java.lang.Object"):
        return "This class extends no other, so there is no constructor to take these values. Is `extends` missing?"
    if re.search(r"bounds?:.*\bjava\.lang\.Comparable<", error.message):
        return "These objects have to be Comparable. Their class needs `implements Comparable<...>`, and compareTo."
    return None


def _assigns_in_test(error: CompileError, source: PatchedSource) -> bool:
    """Whether the error is in an `if` or a `while` with a single = directly inside its brackets."""
    start = source.text.rfind("\n", 0, source.locate(error.offset)[0]) + 1
    line = source.text[start:].partition("\n")[0]
    test = re.search(r"\b(?:if|while)\s*\((?:[^()\"']|\((?:[^()]|\([^()]*\))*\))*?(?<![=!<>])=(?!=)", line)
    return test is not None


def _lacks_super(error: CompileError, decl: Declaration) -> bool:
    """Whether the call that fails is the one that Java adds."""
    owner = decl if decl.kind == "type" else decl.owner
    if not owner or decl.kind not in ("type", "constructor") or "extends" not in owner.words[:-1]:
        return False
    parent = owner.words[owner.words.index("extends") + 1]
    is_about_parent = re.search(rf"constructor (found for )?{re.escape(parent)}\b", error.message)
    return bool(is_about_parent) and "super" not in decl.words


def _unknown_package(error: CompileError, decl: Declaration | None, unknown: Sequence[str]) -> str:
    package = error.message.split()[1]
    if is_library(package):
        return f"{package} is not part of Java, and is not available here."
    if "." in package or (decl and decl.kind == "import"):
        return f"Java knows no package {package}. Check its spelling, and that its files were handed in."
    return _missing_import(error, unknown) or f"Java does not know {package}. Check its spelling and its capitals."


def _unknown_name(error: CompileError, decl: Declaration | None, unknown: Sequence[str]) -> str:
    symbol = re.search(r"symbol: +(\w+) ([\w$]+)", error.message)
    kind, name = symbol.groups() if symbol else ("", "this name")
    if decl and decl.kind == "import":
        return "This import names nothing that exists. Check its spelling and its capitals. A whole package needs `.*`."
    if decl and ("@", name) in pairwise(decl.words):
        return f"Java knows no annotation @{name}. Check its spelling and its capitals, or remove it."
    if advice := _missing_import(error, unknown):
        return advice
    if kind == "class":
        return f"Java knows no type {name} here. Check its spelling, its package and the imports."
    if kind == "method":
        return f"There is no such method {name} here. Check its spelling, its arguments and what it is called on."
    return f"Java does not know {name} here. Check its spelling, and that it is declared where this line can see it."


def _missing_import(error: CompileError, unknown: Sequence[str]) -> str | None:
    name = unknown_type(error)
    if not name or "location: package" in error.message or not (classes := jdk_classes(name)):
        return None
    if not classes[0].startswith(_USUAL_PACKAGES):
        return f"Java knows no type {name} here. If you mean {classes[0]}, import it. If it is your own, hand it in."
    others = [found[0] for other in dict.fromkeys(unknown) if other != name if (found := jdk_classes(other))]
    others = [other for other in others if other.startswith(_USUAL_PACKAGES)]
    rest = f" This file also needs to import {', '.join(others)}." if others else ""
    return f"{name} is known only where it has been imported. Add `import {classes[0]};` above the class.{rest}"
