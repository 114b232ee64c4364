"""Writes a reproduction: the check's calls as Java statements, in the student's own names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.languages.base import Step
from evenhand.languages.java.access import Access
from evenhand.languages.java.analysis.model import JavaClass, JavaMember
from evenhand.languages.java.analysis.syntax import child
from evenhand.languages.java.analysis.tokens import quoted
from evenhand.languages.java.expressions import Expressions, any_value
from evenhand.languages.java.hints import SAME_STRING
from evenhand.languages.outline import Member, Program
from evenhand.languages.shared.codegen import walkthrough
from evenhand.proxy import protocol
from evenhand.proxy.protocol import Equals, Get, Invoke, Iterate, Main, New, Operate, Ref, Set, Tagged, refs
from evenhand.rubric.signature import Type

# Interfaces behind which a student's own class may hide.
_LIBRARY = ("Iterator", "ListIterator", "Iterable", "Comparator", "Function", "Predicate", "Supplier", "Runnable")
_VOID = Type("void")


def write(program: Program, steps: Sequence[Step]) -> str:
    return _Writer(program, steps).text()


class _Writer:
    """Writes the steps as Java, naming each object when a later step needs it."""

    def __init__(self, program: Program, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._access = Access(program, steps)
        self._hierarchy = self._access.hierarchy
        self._values = Expressions(self._access)
        self._used = {ref.number for step in steps for ref in refs(step.request)}
        self._iterators: set[protocol.Value] = set()
        self._throws = bool(self._values.reflected)  # whether a checked exception has to be caught
        # Equal literals are one object, which would hide a comparison with ==.
        members = (member for found in self._access.touched for member in self._hierarchy.members(found.name))
        self._new_strings = any(hint.message == SAME_STRING for member in members for hint in member.suspicions)

    def text(self) -> str:
        lines = [*self._opening(), *(line for step in self._steps for line in self._lines(step))]
        if functions := protocol.callbacks(*(step.request for step in self._steps)):
            return "\n".join(map(_comment, walkthrough(lines, functions)))
        if self._throws:
            lines = _block("try {", lines, "} catch (Exception error) {")
            lines += ["    throw new RuntimeException(error);", "}"]
        return "\n".join([self._access.heading(), *lines])

    def _opening(self) -> Iterator[str]:
        """Open the members that cannot be named from where this is pasted, by reflection."""
        for member, variable in self._values.reflected.items():
            owner = self._access.owner_of(member)
            assert owner
            what = member.kind.title() if member.kind in ("constructor", "method") else "Field"
            kinds = [f"{self._values.raw_type(parameter.type)}.class" for parameter in member.parameters]
            keys = ", ".join(kinds if member.kind == "constructor" else [quoted(member.name), *kinds])
            yield f"var {variable} = {self._access.name_of(owner.id)}.class.getDeclared{what}({keys});"
            yield f"{variable}.setAccessible(true);    // {owner.name} does not make it public"

    def _lines(self, step: Step) -> Iterator[str]:
        request = step.request
        yield from self._preparation(step)
        arguments = self._arguments(step)
        if isinstance(request, Iterate):
            items = self._values.variable("items")
            yield f"var {items} = new java.util.ArrayList<Object>();"
            yield self._collecting(request.on, items)
            self._values.remember(step.value, items, None)
            statements = [f"System.out.println({items});"] if step.shown else []
        elif step.member and isinstance(request, Invoke) and request.report is not None:
            name, kind = self._values.variable("values"), step.member.parameters[request.report].type
            yield f"{self._values.full_type(kind) or 'var'} {name} = {arguments[request.report]};"
            arguments[request.report] = name
            yield f"{self._expression(step, ', '.join(arguments))};"
            statements = self._statements(replace(step, member=replace(step.member, type=kind)), name)
        else:
            statements = self._statements(step, self._expression(step, ", ".join(arguments)))
        if isinstance(request, Operate) and request.operator == "step":
            ending = "throw new java.util.NoSuchElementException();"
            statements.insert(0, f"if (!{self._values.write(request.on)}.hasNext()) {ending}")
        if step.caught:
            statements = _block("try {", statements, "} catch (Exception asItShould) { }")
        if step.times > 1:
            statements = _block(f"for (int i = 0; i < {step.times}; i++) {{", statements, "}")
        if step.remark and statements:
            statements[-1] += "    " + _comment(" ".join(step.remark.split()))
        yield from statements

    def _preparation(self, step: Step) -> Iterator[str]:
        """What comes before a call: its input, its readers, and a remark where plain code cannot do the same."""
        request, member = step.request, step.member
        if request.input:
            yield f"System.setIn(new java.io.ByteArrayInputStream({quoted(request.input)}.getBytes()));"
        self._throws |= _declares_exceptions(member) and not step.caught
        self._throws |= any(isinstance(leaf, Tagged) and leaf.kind == "file" for leaf in protocol.leaves(request))
        if member and request.on and request.class_id and (owner := self._access.owner_of(member)):
            version = next((other for other in self._members_of(request.on) if other.name == member.name), member)
            if version is not member:
                yield f"// The check runs {owner.name}'s own {member.name} here, as super.{member.name}(...) would."
        for loan, argument in zip(request.args, self._arguments(step), strict=True):
            if isinstance(loan, Tagged) and loan.loan and loan not in self._values.loans:
                self._values.loans[loan] = self._values.variable("source")
                yield f"var {self._values.loans[loan]} = {argument};"

    def _collecting(self, source: protocol.Value, items: str) -> str:
        name = self._values.write(source)
        if source in self._iterators:
            return f"while ({name}.hasNext()) {items}.add({name}.next());"
        if isinstance(source, Ref) and source.class_name.startswith("java.util.stream"):
            return f"{name}.forEachOrdered({items}::add);"
        return f"for (Object item : {name}) {items}.add(item);"

    def _expression(self, step: Step, arguments: str) -> str:
        request = step.request
        owner = self._access.by_id.get(request.class_id)
        if isinstance(request, Main) and owner:
            return self._main(owner, list(map(str, request.args)))
        if isinstance(request, protocol.WriteFile | protocol.ReadFile):
            return self._file_access(request)
        if step.member in self._values.reflected and isinstance(request, New | Invoke | Get | Set):
            return self._reflection(request, self._values.reflected[step.member], arguments)
        if isinstance(request, New) and owner:
            return self._creation(owner, arguments)
        target = self._target(step)
        match request:
            case protocol.ToText():
                return target if step.shown else f"{target}.toString()"
            case Equals():
                members = self._members_of(request.on)
                is_overloaded = any(other.name == "equals" and not other.customary for other in members)
                return f"{target}.equals({'(Object) ' if is_overloaded else ''}{arguments})"
            case Operate(operator="step"):
                return f"{target}.next()"
            case Operate():
                return target if request.on in self._iterators else f"{target}.iterator()"
            case Get():
                return f"{target}.{request.member}"
            case Set():
                return f"{target}.{request.member} = {arguments}"
        assert isinstance(request, Invoke)
        return f"{target}.{request.member}({arguments})"

    def _target(self, step: Step) -> str:
        on, owner = step.request.on, self._access.owner_of(step.member)
        if not on:
            return self._access.name_of(step.request.class_id)
        is_private = step.member is not None and step.member.visibility == "private"
        if is_private and owner and isinstance(on, Ref) and on.class_name != owner.name:
            return f"(({self._access.name_of(owner.id)}) {self._values.write(on)})"  # a subclass does not inherit it
        return self._values.write(on)

    def _file_access(self, request: protocol.WriteFile | protocol.ReadFile) -> str:
        self._throws, path = True, self._values.write(Tagged("path", request.name))
        if isinstance(request, protocol.ReadFile):
            return f"java.nio.file.Files.readString({path})"
        if request.text is None:
            return f"java.nio.file.Files.deleteIfExists({path})"
        return f"java.nio.file.Files.writeString({path}, {quoted(request.text)})"

    def _reflection(self, request: New | Invoke | Get | Set, member: str, arguments: str) -> str:
        target = self._values.write(request.on)
        match request:
            case New():
                return f"{member}.newInstance(new Object[] {{{arguments}}})"
            case Invoke():
                return f"{member}.invoke({target}, new Object[] {{{arguments}}})"
            case Set():
                return f"{member}.set({target}, {arguments})"
        return f"{member}.get({target})"

    def _statements(self, step: Step, expression: str) -> list[str]:
        """`expression` as a statement, which keeps its value if a later step needs it, and prints it if it is shown."""
        request, kind = step.request, step.member.type if step.member else None
        unnamed = [ref for ref in refs(step.value) if ref.number not in self._values.objects]
        is_used = any(ref.number in self._used for ref in unnamed)
        is_kept = step.times == 1 and (is_used or (isinstance(request, New) and bool(unnamed) and not step.shown))
        is_reflected = step.member in self._values.reflected and isinstance(request, Invoke | Get)
        if is_reflected and kind not in (None, _VOID) and (is_kept or step.shown):
            expression = f"({self._values.raw_type(kind)}) {expression}"
        is_opening = isinstance(request, Operate) and request.operator == "iter"
        if isinstance(step.value, Ref) and (is_opening or (kind and kind.name.endswith("Iterator"))):
            self._iterators.add(step.value)
        if is_kept:
            return self._keeping(step, expression, is_opening or (kind is not None and kind.name in _LIBRARY))
        may_be_void = isinstance(request, Invoke) and step.member is None and step.value is None  # a library's method
        if step.shown and kind != _VOID and not may_be_void:
            if kind and kind.name == "[]" and kind.arguments and isinstance(request, Invoke | Get):
                method = "deepToString" if kind.arguments[0].name == "[]" else "toString"
                expression = f"java.util.Arrays.{method}({expression})"
            return [f"System.out.println({expression});"]
        is_value = isinstance(request, Get) or is_opening
        return [f"var {self._values.variable('value')} = {expression};" if is_value else f"{expression};"]

    def _keeping(self, step: Step, expression: str, is_librarys: bool) -> list[str]:
        """Declare a variable for the result. The student's class behind a library's interface is never needed."""
        kind = step.member.type if step.member else None
        name = step.value.class_name if isinstance(step.value, Ref) and not is_librarys else ""
        found = self._access.visible_class(name)
        variable = self._values.variable(name[0].lower() + name[1:] if found else "result")
        declared = self._access.name_of(found.id) if found else "var"
        needs_cast = found and not isinstance(step.request, New) and (kind is None or kind.name != name)
        self._values.remember(step.value, variable, kind)
        statement = f"{declared} {variable} = {f'({declared}) ' if needs_cast else ''}{expression};"
        return [statement, f"System.out.println({variable});"] if step.shown else [statement]

    def _main(self, owner: JavaClass, words: list[str]) -> str:
        members = self._hierarchy.members(owner.name) or owner.members
        main = next((other for other in members if other.name == "main" and other.kind == "method"), None)
        if main is None:
            return f"{self._creation(owner, '')}.run()"
        self._throws |= _declares_exceptions(main)
        arguments = f"new String[] {{{', '.join(map(quoted, words))}}}" if main.parameters else ""
        return f"{self._access.name_of(owner.id) if main.static else self._creation(owner, '')}.main({arguments})"

    def _creation(self, owner: JavaClass, arguments: str) -> str:
        if owner.inner and owner.outer:
            ways = [other.parameters for other in owner.outer.members if other.kind == "constructor"]
            anything = ", ".join(any_value(parameter.type) for parameter in min(ways, key=len, default=()))
            return f"{self._creation(owner.outer, anything)}.new {owner.name}({arguments})"
        return f"new {self._access.name_of(owner.id)}({arguments})"

    def _arguments(self, step: Step) -> list[str]:
        member = None if isinstance(step.request, Equals) else step.member
        kinds = [parameter.type for parameter in member.parameters] if member else []
        if member and isinstance(step.request, Set):
            kinds = [member.type]
        written = []
        for index, value in enumerate(step.request.args):
            kind = kinds[min(index, len(kinds) - 1)] if kinds else None
            if kind and kind.name == "[]" and kind.arguments and isinstance(value, int | float | str):
                kind = kind.arguments[0]  # one of a varying number
            text = self._values.write(value, kind)
            if self._new_strings and text.startswith('"'):
                text = f"new String({text})"
            elif value is None and kind and member and self._is_overloaded(member):
                text = f"({self._values.raw_type(kind)}) null"
            written.append(text)
        return written

    def _members_of(self, value: protocol.Value) -> list[Member]:
        return self._hierarchy.members(value.class_name) if isinstance(value, Ref) else []

    def _is_overloaded(self, member: Member) -> bool:
        owner = self._access.owner_of(member)
        others = self._hierarchy.members(owner.name) if owner else []
        shape = member.name, len(member.parameters)
        return sum((other.name, len(other.parameters)) == shape for other in others) > 1


def _declares_exceptions(member: Member | None) -> bool:
    return isinstance(member, JavaMember) and member.node is not None and child(member.node, "throws") is not None


def _block(opening: str, lines: Sequence[str], closing: str) -> list[str]:
    return [opening, *(f"    {line}" for line in lines), closing]


def _comment(text: str) -> str:
    return f"// {text}".replace("\\u", "\\ u")  # javac reads that escape even in a comment
