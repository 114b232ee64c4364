"""A reproduction: statements, in the student's own names, and where to paste them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from evenhand.languages.base import Step
from evenhand.languages.java.analysis.model import Hierarchy, JavaClass, JavaMember
from evenhand.languages.java.analysis.syntax import child
from evenhand.languages.java.analysis.tokens import KEYWORDS
from evenhand.languages.java.hints import SAME_STRING
from evenhand.languages.java.signatures import any_value, container, quoted, scalar
from evenhand.languages.outline import Member, Program
from evenhand.rubric.signature import Type

_TAKEN = KEYWORDS | {"args", "i", "java", "error", "item"}


def write(program: Program, steps: Sequence[Step]) -> str:
    return _Writer(Hierarchy(program), steps).text()


class _Writer:
    def __init__(self, hierarchy: Hierarchy, steps: Sequence[Step]) -> None:
        self._hierarchy = hierarchy
        self._steps = steps
        self._by_id = {each.id: each for each in hierarchy.classes}
        self._used = {ref["ref"] for step in steps for ref, _ in _refs(step.request, "", None)}
        self._objects: dict[int, tuple[str, str]] = {}  # each one's expression and class
        self._names: Counter[str] = Counter()
        self._throws = False
        self._member = ""  # the variable that holds the last member reached by reflection
        touched = [self._by_id[step.request["class"]] for step in steps if step.request.get("class") in self._by_id]
        self._package = next((each.package for each in (*touched, *hierarchy.classes)), "")
        private = [owner for step in steps if (owner := self._private_owner(step))]
        self._home = _outermost(private[-1]) if private else None  # the class in which it is to be pasted
        self._beside = next(iter((*touched, *hierarchy.classes)), None)
        self._package = self._home.package if self._home else self._package
        # Equal literals are one object, which would hide a comparison with ==.
        hints = (hint for each in touched for member in hierarchy.members(each.name) for hint in member.suspicions)
        self._new_strings = any(hint.message == SAME_STRING for hint in hints)

    def text(self) -> str:
        lines = [line for step in self._steps for line in self._lines(step)]
        if self._throws:
            ending = ["} catch (Exception error) {", "    throw new RuntimeException(error);", "}"]
            lines = ["try {", *(f"    {line}" for line in lines), *ending]
        return "\n".join([self._heading(), *lines])

    def _heading(self) -> str:
        if self._home:
            return f"// Paste this into a main method inside {self._home.name}, since it uses private members."
        package = f" in package {self._package}" if self._package else ""
        beside = f", beside {PurePosixPath(self._beside.file).name}" if self._beside else ""
        return f"// Paste this into the main method of a new class{package}{beside}."

    def _private_owner(self, step: Step) -> JavaClass | None:
        """The class that declares the step's member, if only code inside it may take the step."""
        if step.member is None or step.request["op"] in ("str", "eq", "items"):
            return None
        owner = next((owner for owner in self._hierarchy.classes if step.member in owner.members), None)
        return owner if step.member.visibility == "private" else None

    def _is_out_of_reach(self, step: Step) -> bool:
        """Whether its member is private to a class other than the one in which it is pasted."""
        owner = self._private_owner(step)
        return owner is not None and _outermost(owner) is not self._home and step.request["op"] != "main"

    def _opened(self, step: Step) -> Iterator[str]:
        """Reach such a member by reflection."""
        owner, member = self._private_owner(step), step.member
        assert owner and member
        kinds = [f"{self._raw(parameter.type)}.class" for parameter in member.parameters]
        what = {"new": "Constructor", "call": "Method"}.get(step.request["op"], "Field")
        keys = ", ".join(kinds if what == "Constructor" else [quoted(member.name), *kinds])
        self._member, self._throws = self._variable("member"), True
        yield f"var {self._member} = {self._name_of(owner.id)}.class.getDeclared{what}({keys});"
        yield f"{self._member}.setAccessible(true);    // it is private to {owner.name}"

    def _reflected(self, step: Step, arguments: str) -> str:
        request = step.request
        target = self._value(request["on"], None) if "on" in request else "null"
        match request["op"]:
            case "new":
                return f"{self._member}.newInstance(new Object[] {{{arguments}}})"
            case "call":
                return f"{self._member}.invoke({target}, new Object[] {{{arguments}}})"
            case "set":
                return f"{self._member}.set({target}, {arguments})"
        return f"{self._member}.get({target})"

    def _raw(self, kind: Type | None) -> str:
        if kind and kind.name == "[]" and kind.arguments:
            return f"{self._raw(kind.arguments[0])}[]"
        return "Object" if kind is None or len(kind.name) == 1 else self._type_name(kind.name)

    def _lines(self, step: Step) -> Iterator[str]:
        request = step.request
        if typed := request.get("input"):
            yield f"System.setIn(new java.io.ByteArrayInputStream({quoted(typed)}.getBytes()));"
        yield from self._caveats(step)
        if request["op"] == "items":
            items = self._variable("items")
            yield f"var {items} = new java.util.ArrayList<Object>();"
            yield f"for (Object item : {self._value(request['on'], None)}) {items}.add(item);"
            self._remember(step.value, items, None)
            statements = [f"System.out.println({items});"] * step.shown
        elif step.member and (index := request.get("report")) is not None:
            name, arguments, kind = self._variable("values"), list(request["args"]), step.member.parameters[index].type
            yield f"{self._declaration(kind) or 'var'} {name} = {self._value(arguments[index], kind)};"
            arguments[index] = {"variable": name}
            yield f"{self._expression(replace(step, request=request | {'args': arguments}))};"
            statements = self._statements(replace(step, member=replace(step.member, type=kind)), name)
        else:
            statements = self._statements(step, self._expression(step))
        if step.caught:
            statements = ["try {", *(f"    {each}" for each in statements), "} catch (Exception asItShould) { }"]
        if step.times > 1:
            statements = [f"for (int i = 0; i < {step.times}; i++) {{", *(f"    {each}" for each in statements), "}"]
        if step.remark and statements:
            statements[-1] += "    // " + " ".join(step.remark.split()).replace("\\u", "\\ u")
        yield from statements

    def _caveats(self, step: Step) -> Iterator[str]:
        """Say where the check does something that plain code outside the class cannot."""
        request, member = step.request, step.member
        owner = next((each for each in self._hierarchy.classes if member in each.members), None)
        if member is None or owner is None:
            return
        if not step.caught:
            self._note_exceptions(member)
        if self._is_out_of_reach(step):
            yield from self._opened(step)
        if "on" in request and "class" in request:
            version = next((each for each in self._members_of(request["on"]) if each.name == member.name), member)
            if version is not member:
                yield f"// The check runs {owner.name}'s own {member.name} here, as super.{member.name}(...) would."

    def _note_exceptions(self, member: Member) -> None:
        self._throws |= isinstance(member, JavaMember) and bool(member.node and child(member.node, "throws"))

    def _expression(self, step: Step) -> str:
        request, op = step.request, step.request["op"]
        owner = self._by_id.get(request.get("class", ""))
        if op == "main" and owner:
            return self._main(owner, request.get("args", []))
        arguments = self._arguments(step)
        if self._is_out_of_reach(step):
            return self._reflected(step, arguments)
        if op == "new" and owner:
            return self._creation(owner, arguments)
        target = self._value(request["on"], None) if "on" in request else self._name_of(request["class"])
        match op:
            case "str":
                return target if step.shown else f"{target}.toString()"
            case "eq":
                members = self._members_of(request["on"])
                is_overloaded = any(each.name == "equals" and not each.customary for each in members)
                return f"{target}.equals({'(Object) ' * is_overloaded}{arguments})"
            case "get":
                return f"{target}.{request['member']}"
            case "set":
                return f"{target}.{request['member']} = {arguments}"
        return f"{target}.{request['member']}({arguments})"

    def _statements(self, step: Step, expression: str) -> list[str]:
        kind, op = step.member.type if step.member else None, step.request["op"]
        if op in ("call", "get") and kind not in (None, Type("void")) and self._is_out_of_reach(step):
            is_kept = step.shown or any(ref["ref"] in self._used for ref, _ in _refs(step.value, "", kind))
            expression = f"({self._raw(kind)}) {expression}" if is_kept and step.times == 1 else expression
        refs = [ref for ref, _ in _refs(step.value, "", kind) if ref["ref"] not in self._objects]
        is_used = any(ref["ref"] in self._used for ref in refs) and step.times == 1
        if is_used or (op == "new" and refs and step.times == 1 and not step.shown):
            name = step.value.get("class", "")
            found = self._hierarchy.named.get(name)
            variable = self._variable(name[0].lower() + name[1:] if found else "result")
            declared = self._name_of(found.id) if found else "var"
            cast = f"({declared}) " if found and op != "new" and (kind is None or kind.name != name) else ""
            self._remember(step.value, variable, kind)
            return [f"{declared} {variable} = {cast}{expression};", *[f"System.out.println({variable});"] * step.shown]
        if step.shown and kind != Type("void"):
            if kind and kind.name == "[]" and kind.arguments and op in ("call", "get"):
                expression = (
                    f"java.util.Arrays.{'deepToString' if kind.arguments[0].name == '[]' else 'toString'}({expression})"
                )
            return [f"System.out.println({expression});"]
        return [f"var {self._variable('value')} = {expression};" if op == "get" else f"{expression};"]

    def _remember(self, wire: Any, variable: str, kind: Type | None) -> None:
        for ref, expression in _refs(wire, variable, kind):
            if expression != variable and (found := self._hierarchy.named.get(ref["class"])):
                expression = f"(({self._name_of(found.id)}) {expression})"
            self._objects.setdefault(ref["ref"], (expression, ref["class"]))

    def _main(self, owner: JavaClass, words: list[str]) -> str:
        members = self._hierarchy.members(owner.name)
        main = next((each for each in members if each.name == "main" and each.kind == "method"), None)
        if main is None:
            return f"{self._creation(owner, '')}.run()"
        self._note_exceptions(main)
        arguments = f"new String[] {{{', '.join(map(quoted, words))}}}" if main.parameters else ""
        return f"{self._name_of(owner.id) if main.static else self._creation(owner, '')}.main({arguments})"

    def _creation(self, owner: JavaClass, arguments: str) -> str:
        if owner.inner and owner.outer:
            ways = [each.parameters for each in owner.outer.members if each.kind == "constructor"]
            anything = ", ".join(any_value(each.type) for each in min(ways, key=len, default=()))
            return f"{self._creation(owner.outer, anything)}.new {owner.name}({arguments})"
        return f"new {self._name_of(owner.id)}({arguments})"

    def _arguments(self, step: Step) -> str:
        member, given = step.member, step.request.get("args", [])
        kinds = [each.type for each in member.parameters] if member and step.request["op"] != "eq" else []
        if member and step.request["op"] == "set":
            kinds = [member.type]
        written = []
        for index, wire in enumerate(given):
            kind = kinds[min(index, len(kinds) - 1)] if kinds else None
            if kind and kind.name == "[]" and kind.arguments and not isinstance(wire, dict | None):
                kind = kind.arguments[0]  # one of a varying number
            text = self._value(wire, kind)
            if self._new_strings and text.startswith('"'):
                text = f"new String({text})"
            elif wire is None and kind and member and self._is_overloaded(member):
                text = f"({self._type_name(kind.name)}) null" if kind.name != "[]" else f"({kind}) null"
            written.append(text)
        return ", ".join(written)

    def _value(self, wire: Any, wanted: Type | None) -> str:
        match wire:
            case {"ref": int(ref)}:
                return self._objects[ref][0]
            case {"variable": str(name)}:
                return name
            case {"static": str(owner), "name": str(name)}:
                return f"{self._name_of(owner)}.{name}"
            case {"list": _} | {"set": _} | {"map": _}:
                return container(wire, wanted, self._value, self._type_name)
        return scalar(wire, wanted)

    def _members_of(self, wire: Any) -> list[Member]:
        return self._hierarchy.members(self._objects[wire["ref"]][1]) if "ref" in wire else []

    def _is_overloaded(self, member: Member) -> bool:
        owner = next((each for each in self._hierarchy.classes if member in each.members), None)
        others = self._hierarchy.members(owner.name) if owner else []
        return sum((each.name, len(each.parameters)) == (member.name, len(member.parameters)) for each in others) > 1

    def _declaration(self, kind: Type | None) -> str | None:
        """A type in full, unless it holds a type variable."""
        inner = [self._declaration(each) for each in kind.arguments or ()] if kind else []
        if kind is None or len(kind.name) == 1 or None in inner:
            return None
        listed = ", ".join(filter(None, inner))
        return f"{listed}[]" if kind.name == "[]" else self._type_name(kind.name) + f"<{listed}>" * bool(inner)

    def _type_name(self, name: str) -> str:
        if found := self._hierarchy.named.get(name):
            return self._name_of(found.id)
        return f"java.util.{name}" if name.endswith(("List", "Set", "Map", "Collection")) else name

    def _name_of(self, class_id: str) -> str:
        found = self._by_id.get(class_id)
        if found is None:
            return class_id.replace("$", ".")
        return found.path if found.package in ("", self._package) else f"{found.package}.{found.path}"

    def _variable(self, name: str) -> str:
        self._names[name] += 1
        count = self._names[name]
        if count == 1 and name not in _TAKEN and name not in self._hierarchy.named:
            return name
        return f"{name}{'_' * name[-1].isdigit()}{count}"


def _outermost(owner: JavaClass) -> JavaClass:
    return _outermost(owner.outer) if owner.outer else owner


def _refs(wire: Any, expression: str, kind: Type | None) -> Iterator[tuple[dict[str, Any], str]]:
    """Each object within a value, and how to reach it from the `expression` for the whole."""
    inner = (*(kind.arguments or () if kind else ()), None, None)
    match wire:
        case {"ref": _}:
            yield wire, expression
        case {"list": list(items)} | {"set": list(items)}:
            pattern = {"[]": "{}[{}]", "List": "{}.get({})", "ArrayList": "{}.get({})"}.get(
                kind.name if kind else "List"
            )
            for index, item in enumerate(items):
                yield from _refs(item, (pattern or "{}.toArray()[{}]").format(expression, index), inner[0])
        case {"map": list(pairs)}:
            for index, (key, value) in enumerate(pairs):
                yield from _refs(key, f"{expression}.keySet().toArray()[{index}]", inner[0])
                yield from _refs(value, f"{expression}.values().toArray()[{index}]", inner[1])
        case {"op": _}:
            for each in (wire.get("on"), *wire.get("args", ())):
                yield from _refs(each, expression, None)
