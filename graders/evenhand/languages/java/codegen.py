"""A reproduction: statements, in the student's own names, and where to paste them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from evenhand.languages.base import Step
from evenhand.languages.java.analysis.model import Hierarchy, JavaClass, JavaMember
from evenhand.languages.java.analysis.syntax import child
from evenhand.languages.java.analysis.tokens import KEYWORDS
from evenhand.languages.java.expressions import LIBRARY, constant
from evenhand.languages.java.hints import SAME_STRING
from evenhand.languages.java.signatures import any_value, quoted, scalar
from evenhand.languages.outline import Class, Member, Program
from evenhand.languages.shared.codegen import walkthrough
from evenhand.proxy.protocol import (
    Callback,
    Equals,
    Get,
    Hexadecimal,
    Invoke,
    Items,
    Iterate,
    Main,
    New,
    Operate,
    Pairs,
    ReadFile,
    Ref,
    Request,
    Set,
    Static,
    Tagged,
    ToText,
    Value,
    WriteFile,
    callbacks,
    refs,
    value_json,
)
from evenhand.rubric.signature import Type

_REFLECTED: dict[type[Request], str] = {New: "Constructor", Invoke: "Method"}
_USUAL = {
    "linked": "LinkedList",
    "tuple": "ArrayList",
    "array": "ArrayList",
    "slice": "ArrayList",
    "list": "ArrayList",
    "set": "LinkedHashSet",
    "map": "LinkedHashMap",
}
_CONCRETE = {
    **dict.fromkeys(("Queue", "Deque"), "LinkedList"),
    **dict.fromkeys(("Set", "HashSet"), "LinkedHashSet"),
    **dict.fromkeys(("SortedSet", "NavigableSet"), "TreeSet"),
    **dict.fromkeys(("SortedMap", "NavigableMap"), "TreeMap"),
    **{name: name for name in ("ArrayList", "LinkedList", "ArrayDeque", "Vector", "TreeSet", "TreeMap")},
}
_TAKEN = KEYWORDS | {"args", "i", "java", "error", "item"}


def write(program: Program, steps: Sequence[Step]) -> str:
    return _Writer(Hierarchy(program), program.supplied, steps).text()


class _Writer:
    """Writes the steps as Java, naming each object when a later step needs it."""

    def __init__(self, hierarchy: Hierarchy, supplied: Sequence[Class], steps: Sequence[Step]) -> None:
        self._hierarchy = hierarchy
        self._steps = steps
        self._by_id = {found.id: found for found in (*supplied, *hierarchy.classes) if isinstance(found, JavaClass)}
        self._used = {ref.number for step in steps for ref in refs(step.request)}
        self._objects: dict[int, tuple[str, str]] = {}  # each one's expression and class
        self._iterators: set[int] = set()
        self._loans: dict[Tagged, str] = {}
        self._names: Counter[str] = Counter()
        self._throws = False
        self._member = ""  # the variable that holds the last member reached by reflection
        touched = [self._by_id[step.request.class_id] for step in steps if step.request.class_id in self._by_id]
        self._package = next((found.package for found in (*touched, *hierarchy.classes)), "")
        private = [owner for step in steps if (owner := self._private_owner(step))]
        self._home = _outermost(private[-1]) if private else None  # the class in which it is to be pasted
        self._beside = next((found for found in (*touched, *hierarchy.classes) if found not in supplied), None)
        self._package = self._home.package if self._home else self._package
        # Equal literals are one object, which would hide a comparison with ==.
        hints = (hint for found in touched for member in hierarchy.members(found.name) for hint in member.suspicions)
        self._new_strings = any(hint.message == SAME_STRING for hint in hints)

    def text(self) -> str:
        lines = [line for step in self._steps for line in self._lines(step)]
        if functions := callbacks(*(step.request for step in self._steps)):
            return "\n".join(f"// {line}".replace("\\u", "\\ u") for line in walkthrough(lines, functions))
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
        if step.member is None or isinstance(step.request, ToText | Equals | Iterate):
            return None
        owner = next((owner for owner in self._hierarchy.classes if step.member in owner.members), None)
        return owner if step.member.visibility == "private" else None

    def _is_out_of_reach(self, step: Step) -> bool:
        """Whether its member is private to a class other than the one in which it is pasted."""
        owner = self._private_owner(step)
        return owner is not None and _outermost(owner) is not self._home and not isinstance(step.request, Main)

    def _opened(self, step: Step) -> Iterator[str]:
        """Reach such a member by reflection."""
        owner, member = self._private_owner(step), step.member
        assert owner and member
        kinds = [f"{self._raw(parameter.type)}.class" for parameter in member.parameters]
        what = _REFLECTED.get(type(step.request), "Field")
        keys = ", ".join(kinds if what == "Constructor" else [quoted(member.name), *kinds])
        self._member, self._throws = self._variable("member"), True
        yield f"var {self._member} = {self._name_of(owner.id)}.class.getDeclared{what}({keys});"
        yield f"{self._member}.setAccessible(true);    // it is private to {owner.name}"

    def _reflected(self, step: Step, arguments: str) -> str:
        request = step.request
        target = self._value(request.on, None) if request.on else "null"
        match request:
            case New():
                return f"{self._member}.newInstance(new Object[] {{{arguments}}})"
            case Invoke():
                return f"{self._member}.invoke({target}, new Object[] {{{arguments}}})"
            case Set():
                return f"{self._member}.set({target}, {arguments})"
        return f"{self._member}.get({target})"

    def _raw(self, kind: Type | None) -> str:
        if kind and kind.name == "[]" and kind.arguments:
            return f"{self._raw(kind.arguments[0])}[]"
        return "Object" if kind is None or len(kind.name) == 1 else self._type_name(kind.name)

    def _lines(self, step: Step) -> Iterator[str]:
        request = step.request
        if request.input:
            yield f"System.setIn(new java.io.ByteArrayInputStream({quoted(request.input)}.getBytes()));"
        yield from self._caveats(step)
        for loan, argument in zip(request.args, self._arguments(step), strict=True):
            if isinstance(loan, Tagged) and loan.loan and loan not in self._loans:
                self._loans[loan] = self._variable("source")
                yield f"var {self._loans[loan]} = {argument};"
        if isinstance(request, Iterate):
            items, source = self._variable("items"), self._value(request.on, None)
            yield f"var {items} = new java.util.ArrayList<Object>();"
            if self._is_iterator(request.on):
                yield f"while ({source}.hasNext()) {items}.add({source}.next());"
            elif isinstance(request.on, Ref) and request.on.class_name.startswith("java.util.stream"):
                yield f"{source}.forEachOrdered({items}::add);"
            else:
                yield f"for (Object item : {source}) {items}.add(item);"
            self._remember(step.value, items, None)
            statements = [f"System.out.println({items});"] if step.shown else []
        elif step.member and isinstance(request, Invoke) and request.report is not None:
            name, kind = self._variable("values"), step.member.parameters[request.report].type
            arguments = self._arguments(step)
            yield f"{self._declaration(kind) or 'var'} {name} = {self._value(request.args[request.report], kind)};"
            arguments[request.report] = name
            yield f"{self._expression(step, ', '.join(arguments))};"
            statements = self._statements(replace(step, member=replace(step.member, type=kind)), name)
        else:
            statements = self._statements(step, self._expression(step, ", ".join(self._arguments(step))))
        if isinstance(request, Operate) and request.operator == "step":
            ending = "throw new java.util.NoSuchElementException();"
            statements.insert(0, f"if (!{self._value(request.on, None)}.hasNext()) {ending}")
        if step.caught:
            statements = ["try {", *(f"    {line}" for line in statements), "} catch (Exception asItShould) { }"]
        if step.times > 1:
            statements = [f"for (int i = 0; i < {step.times}; i++) {{", *(f"    {line}" for line in statements), "}"]
        if step.remark and statements:
            statements[-1] += "    // " + " ".join(step.remark.split()).replace("\\u", "\\ u")
        yield from statements

    def _is_iterator(self, wire: Value) -> bool:
        return isinstance(wire, Ref) and wire.number in self._iterators

    def _caveats(self, step: Step) -> Iterator[str]:
        """Say where the check does something that plain code outside the class cannot."""
        request, member = step.request, step.member
        owner = next((found for found in self._hierarchy.classes if member in found.members), None)
        if member is None or owner is None:
            return
        if not step.caught:
            self._note_exceptions(member)
        if self._is_out_of_reach(step):
            yield from self._opened(step)
        if request.on and request.class_id:
            version = next((other for other in self._members_of(request.on) if other.name == member.name), member)
            if version is not member:
                yield f"// The check runs {owner.name}'s own {member.name} here, as super.{member.name}(...) would."

    def _note_exceptions(self, member: Member) -> None:
        self._throws |= isinstance(member, JavaMember) and bool(member.node and child(member.node, "throws"))

    def _expression(self, step: Step, arguments: str) -> str:
        request = step.request
        owner = self._by_id.get(request.class_id)
        if isinstance(request, Main) and owner:
            return self._main(owner, list(map(str, request.args)))
        if isinstance(request, WriteFile | ReadFile):
            self._throws, path = True, self._value(Tagged("path", request.name), None)
            if isinstance(request, ReadFile):
                return f"java.nio.file.Files.readString({path})"
            if request.text is None:
                return f"java.nio.file.Files.deleteIfExists({path})"
            return f"java.nio.file.Files.writeString({path}, {quoted(request.text)})"
        if self._is_out_of_reach(step):
            return self._reflected(step, arguments)
        if isinstance(request, New) and owner:
            return self._creation(owner, arguments)
        target = self._value(request.on, None) if request.on else self._name_of(request.class_id)
        match request:
            case ToText():
                return target if step.shown else f"{target}.toString()"
            case Equals():
                members = self._members_of(request.on)
                is_overloaded = any(other.name == "equals" and not other.customary for other in members)
                return f"{target}.equals({'(Object) ' if is_overloaded else ''}{arguments})"
            case Operate(operator="step"):
                return f"{target}.next()"
            case Operate():
                return target if self._is_iterator(request.on) else f"{target}.iterator()"
            case Get():
                return f"{target}.{request.member}"
            case Set():
                return f"{target}.{request.member} = {arguments}"
        assert isinstance(request, Invoke)
        return f"{target}.{request.member}({arguments})"

    def _statements(self, step: Step, expression: str) -> list[str]:
        request, kind = step.request, step.member.type if step.member else None
        if isinstance(request, Invoke | Get) and kind not in (None, Type("void")) and self._is_out_of_reach(step):
            is_kept = step.shown or any(ref.number in self._used for ref in refs(step.value))
            expression = f"({self._raw(kind)}) {expression}" if is_kept and step.times == 1 else expression
        is_opening = isinstance(request, Operate) and request.operator == "iter"
        if isinstance(step.value, Ref) and (is_opening or (kind and kind.name.endswith("Iterator"))):
            self._iterators.add(step.value.number)
        unnamed = [ref for ref in refs(step.value) if ref.number not in self._objects]
        is_used = any(ref.number in self._used for ref in unnamed) and step.times == 1
        if is_used or (isinstance(request, New) and unnamed and step.times == 1 and not step.shown):
            name = step.value.class_name if isinstance(step.value, Ref) else ""
            # The student's class behind a library's interface is often private, and never needed.
            is_librarys = is_opening or (kind is not None and kind.name in LIBRARY)
            found = None if is_librarys else self._hierarchy.named.get(name)
            variable = self._variable(name[0].lower() + name[1:] if found else "result")
            declared = self._name_of(found.id) if found else "var"
            needs_cast = found and not isinstance(request, New) and (kind is None or kind.name != name)
            cast = f"({declared}) " if needs_cast else ""
            self._remember(step.value, variable, kind)
            statement = f"{declared} {variable} = {cast}{expression};"
            return [statement, f"System.out.println({variable});"] if step.shown else [statement]
        may_be_void = isinstance(request, Invoke) and step.member is None and step.value is None  # a library's method
        if step.shown and kind != Type("void") and not may_be_void:
            if kind and kind.name == "[]" and kind.arguments and isinstance(request, Invoke | Get):
                expression = (
                    f"java.util.Arrays.{'deepToString' if kind.arguments[0].name == '[]' else 'toString'}({expression})"
                )
            return [f"System.out.println({expression});"]
        is_value = isinstance(request, Get) or is_opening
        return [f"var {self._variable('value')} = {expression};" if is_value else f"{expression};"]

    def _remember(self, wire: Value, variable: str, kind: Type | None) -> None:
        for ref, expression in _routes(wire, variable, kind):
            if expression != variable and (found := self._hierarchy.named.get(ref.class_name)):
                expression = f"(({self._name_of(found.id)}) {expression})"
            self._objects.setdefault(ref.number, (expression, ref.class_name))

    def _main(self, owner: JavaClass, words: list[str]) -> str:
        members = self._hierarchy.members(owner.name) or owner.members
        main = next((other for other in members if other.name == "main" and other.kind == "method"), None)
        if main is None:
            return f"{self._creation(owner, '')}.run()"
        self._note_exceptions(main)
        arguments = f"new String[] {{{', '.join(map(quoted, words))}}}" if main.parameters else ""
        return f"{self._name_of(owner.id) if main.static else self._creation(owner, '')}.main({arguments})"

    def _creation(self, owner: JavaClass, arguments: str) -> str:
        if owner.inner and owner.outer:
            ways = [other.parameters for other in owner.outer.members if other.kind == "constructor"]
            anything = ", ".join(any_value(parameter.type) for parameter in min(ways, key=len, default=()))
            return f"{self._creation(owner.outer, anything)}.new {owner.name}({arguments})"
        return f"new {self._name_of(owner.id)}({arguments})"

    def _arguments(self, step: Step) -> list[str]:
        member, given = step.member, step.request.args
        parameters = member.parameters if member and not isinstance(step.request, Equals) else ()
        kinds = [parameter.type for parameter in parameters]
        if member and isinstance(step.request, Set):
            kinds = [member.type]
        written = []
        for index, wire in enumerate(given):
            kind = kinds[min(index, len(kinds) - 1)] if kinds else None
            if kind and kind.name == "[]" and kind.arguments and isinstance(wire, int | float | str):
                kind = kind.arguments[0]  # one of a varying number
            text = self._value(wire, kind)
            if self._new_strings and text.startswith('"'):
                text = f"new String({text})"
            elif wire is None and kind and member and self._is_overloaded(member):
                text = f"({self._type_name(kind.name)}) null" if kind.name != "[]" else f"({kind}) null"
            written.append(text)
        return written

    def _value(self, wire: Value, wanted: Type | None) -> str:
        match wire:
            case Ref(number):
                return self._objects.get(number, ("...",))[0]  # only a function of the check's was given it
            case Callback():
                return f"function{wire.loan}"
            case Tagged() if wire in self._loans:
                return self._loans[wire]
            case Tagged():
                self._throws |= wire.kind == "file"
                return constant(wire, wanted.name if wanted else "")
            case _ if wanted and wanted.name == "Optional":
                return f"java.util.Optional.ofNullable({self._value(wire, next(iter(wanted.arguments or ()), None))})"
            case Hexadecimal(digits):
                return f'new java.math.BigInteger("{digits}", 16)'
            case int() if (wanted and wanted.name == "BigInteger") or not -(2**63) <= wire < 2**63:
                return f'new java.math.BigInteger("{wire}")'
            case Static(owner, name):
                return f"{self._name_of(owner)}.{name}"
            case Items() | Pairs():
                return self._container(wire, wanted)
        return scalar(value_json(wire), wanted)

    def _container(self, wire: Items | Pairs, wanted: Type | None) -> str:
        """A new collection or array, written so that it needs no import."""
        first, second, *_ = (*(wanted.arguments or () if wanted else ()), None, None)
        usual = _USUAL["map" if isinstance(wire, Pairs) else wire.shape]
        concrete = f"new java.util.{_CONCRETE.get(wanted.name if wanted else '', usual)}<>"
        if isinstance(wire, Pairs):
            pairs = (f"{self._value(key, first)}, {self._value(item, second)}" for key, item in wire.pairs)
            entries = ", ".join(f"java.util.Map.entry({pair})" for pair in pairs)
            return f"{concrete}(java.util.Map.ofEntries({entries}))" if entries else f"{concrete}()"
        listed = ", ".join(self._value(item, first) for item in wire.items)
        if wanted and wanted.name == "[]":
            element, dimensions = wanted, ""
            while element.name == "[]" and element.arguments:
                element, dimensions = element.arguments[0], f"{dimensions}[]"
            return f"new {self._type_name(element.name)}{dimensions} {{{listed}}}"
        if wire.items == (None,):
            return f"{concrete}(java.util.Collections.singleton(null))"
        maker = "Arrays.asList" if None in wire.items else "List.of"
        return f"{concrete}(java.util.{maker}({listed}))" if listed else f"{concrete}()"

    def _members_of(self, wire: Value) -> list[Member]:
        return self._hierarchy.members(self._objects.get(wire.number, ("", ""))[1]) if isinstance(wire, Ref) else []

    def _is_overloaded(self, member: Member) -> bool:
        owner = next((found for found in self._hierarchy.classes if member in found.members), None)
        others = self._hierarchy.members(owner.name) if owner else []
        shape = member.name, len(member.parameters)
        return sum((other.name, len(other.parameters)) == shape for other in others) > 1

    def _declaration(self, kind: Type | None) -> str | None:
        """A type in full, unless it holds a type variable."""
        inner = [self._declaration(inner_kind) for inner_kind in kind.arguments or ()] if kind else []
        if kind is None or len(kind.name) == 1 or None in inner:
            return None
        listed = ", ".join(filter(None, inner))
        if kind.name == "[]":
            return f"{listed}[]"
        return f"{self._type_name(kind.name)}<{listed}>" if inner else self._type_name(kind.name)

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
        return f"{name}_{count}" if name[-1].isdigit() else f"{name}{count}"


def _outermost(owner: JavaClass) -> JavaClass:
    return _outermost(owner.outer) if owner.outer else owner


def _routes(wire: Value, expression: str, kind: Type | None) -> Iterator[tuple[Ref, str]]:
    """Each object within a value, and how to reach it from the `expression` for the whole."""
    inner = (*(kind.arguments or () if kind else ()), None, None)
    match wire:
        case Ref():
            yield wire, expression
        case Items(_, items):
            pattern = {"[]": "{}[{}]", "List": "{}.get({})", "ArrayList": "{}.get({})"}.get(
                kind.name if kind else "List"
            )
            for index, item in enumerate(items):
                yield from _routes(item, (pattern or "{}.toArray()[{}]").format(expression, index), inner[0])
        case Pairs(pairs):
            for index, (key, value) in enumerate(pairs):
                yield from _routes(key, f"{expression}.keySet().toArray()[{index}]", inner[0])
                yield from _routes(value, f"{expression}.values().toArray()[{index}]", inner[1])
