"""From the outline of a solution to the interface that a rubric declares."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from evenhand.languages.base import Language
from evenhand.languages.outline import Class, Member, Program
from evenhand.rubric.names import words
from evenhand.rubric.signature import Signature, Type, parse_signature

_ANYTHING = Type("Object", nullable=True)
_SPECIAL = ("toString", "equals", "size")  # of the members that a language calls by itself, those a check can use


@dataclass(frozen=True)
class Declaration:
    """One class, as the drafted rubric declares it."""

    name: str
    found: Class
    keys: dict[str, object]  # of its table in the rubric, but for its members
    members: list[str]
    hides_its_data: bool

    @property
    def id(self) -> str:
        return "_".join(words(self.name)) if self.name.isascii() else self.name.encode("punycode").decode()


def declare(program: Program, language: Language) -> list[Declaration]:
    """Every class that is not private, and each module that offers functions or is a program."""
    declarations: dict[tuple[str, ...], Declaration] = {}
    for found in sorted(program.classes, key=lambda outline: outline.kind == "module"):
        name = "".join(map(str.title, words(found.name))) if found.kind == "module" else found.name
        if not re.fullmatch(r"[^\W\d_]\w*", name) or found.name.startswith("_"):
            continue
        members = list(dict.fromkeys(_members(name, found, language)))
        if found.kind != "module" or found.runnable or any("(" in text for text in members):
            fields = [member for member in found.members if member.kind in ("field", "property")]
            exposed = [field for field in fields if field.visibility != "private"]
            is_hidden = all(field.kind == "property" and field.final for field in exposed)
            hides = is_hidden and any(field.kind == "field" for field in fields) and not found.extends
            keys = _keys(found, members, language)
            declarations.setdefault(words(name), Declaration(name, found, keys, members, hides and "kind" not in keys))
    return list(declarations.values())


def split_functions(declarations: list[Declaration]) -> tuple[list[Declaration], list[str]]:
    """Take the functions out of modules that offer nothing else, so that a student may put them in any file."""
    classes, functions = [], []
    for declared in declarations:
        if declared.found.kind != "module" or not all("(" in text for text in declared.members):
            classes.append(declared)
            continue
        functions += [text.removeprefix("public static ") for text in declared.members]
        if declared.found.runnable:
            classes.append(replace(declared, members=[]))
    return classes, list(dict.fromkeys(functions))


def _keys(found: Class, members: list[str], language: Language) -> dict[str, object]:
    values = [member.name for member in found.members if member.kind == "value"]
    if found.kind == "enum" and values:
        return {"kind": "enum", "values": values}
    if found.kind == "module" or (
        not language.features.modules and found.runnable and all(" static " in text for text in members)
    ):
        return {"kind": "program"} if found.runnable else {}
    keys = {
        "kind": "interface" if found.kind == "interface" else None,
        "abstract": found.abstract and found.kind == "class",
        "extends": found.extends and found.kind == "class" and str(found.extends),
        "implements": list(map(str, found.implements or ())),
    }
    return {key: value for key, value in keys.items() if value}


def _members(owner: str, found: Class, language: Language) -> Iterator[str]:
    for member in found.members if found.kind != "enum" else ():
        is_special = member.plain_name in _SPECIAL and not member.implicit
        is_default = member.implicit and member.kind == "constructor" and all(p.optional for p in member.parameters)
        is_variable = found.kind == "module" and member.kind == "field"
        if member.visibility == "private" or (member.customary and not is_special) or is_default or is_variable:
            continue
        for text in _signatures(owner, member, language):
            with suppress(ValueError):  # The rubric's notation is smaller than any language's.
                parse_signature(text)
                yield text


def _signatures(owner: str, member: Member, language: Language) -> Iterator[str]:
    name = _neutral(member, language)
    result = _written(member.type or {"toString": Type("String"), "equals": Type("boolean")}.get(name, _ANYTHING))
    visibility = "public" if member.visibility == "public" else f"public|{member.visibility}"
    modifiers = {"abstract": member.abstract, "static": member.static, "final": member.kind == "constant"}
    start = " ".join([visibility, *(word for word, applies in modifiers.items() if applies)])
    parameters = ", ".join(
        f"{_written(parameter.type or Type('Object'))} {_camel(parameter.name)}"
        for parameter in member.parameters
        if member.parameters.count(parameter) == 1  # A varying number of arguments is outlined as many alike.
    )
    match member.kind:
        case "constructor":
            yield f"{visibility} {owner}({parameters})"
        case "method":
            yield f"{start} {result} {name}({parameters})"
        case "property":
            subject = name[0].upper() + name[1:]
            yield f"{start} {result} get{subject}()"
            if not member.final:
                yield f"{visibility} void set{subject}({result} {name})"
        case _:
            yield f"{start} {result} {name}"


def _neutral(member: Member, language: Language) -> str:
    """The rubric's notation for a name, where the language spells that back as the solution has it."""
    camel = _camel(member.plain_name)
    spelt, _ = language.spell(Signature(camel, None, None, (), frozenset()))
    return camel if spelt == member.name else member.plain_name


def _camel(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])_([a-z])", lambda letter: letter[1].upper(), name)


def _written(kind: Type) -> str:
    is_generic = kind.name != "[]" and kind.arguments
    text = f"{kind.name}<{', '.join(map(_written, kind.arguments or ()))}>" if is_generic else str(kind)
    return f"{text}?" if kind.nullable else text
