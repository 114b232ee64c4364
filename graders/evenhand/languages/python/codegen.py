"""Writes calls of the student's code as a short program that they can run."""

import re
import shlex
from collections.abc import Iterator, Sequence

from evenhand.languages.base import Step
from evenhand.languages.outline import Program
from evenhand.languages.python.analysis.syntax import is_dunder
from evenhand.languages.python.expressions import Expressions, operation, quoted, routes
from evenhand.languages.python.signatures import snake_case
from evenhand.languages.shared.codegen import walkthrough
from evenhand.proxy import protocol
from evenhand.proxy.protocol import Invoke, Main, ReadFile, Ref, Tagged, WriteFile, callbacks, refs

_FUNCTIONS = {"__len__": "len", "__str__": "str", "__repr__": "repr"}
_MOST_TYPED_LINES = 30


def write(program: Program, steps: Sequence[Step]) -> str:
    values = Expressions(program)
    writer = _Writer(program, values)
    # What leads up to a run is done by hand, and so is a look at the files that it leaves.
    end = max((index + 1 for index, step in enumerate(steps) if isinstance(step.request, Main)), default=0)
    if end and all(isinstance(step.request, ReadFile) for step in steps[end:]):
        end = len(steps)
    by_hand = [f"# {line}".rstrip() for step in steps[:end] for line in writer.instructions(step)]
    if not (steps := steps[end:]):
        return "\n".join(by_hand)
    lines = []
    for index, step in enumerate(steps):
        used_later = {ref.number for later in steps[index + 1 :] for ref in refs(later.request)}
        lines += writer.lines(step, used_later)
    unwritten = [function for function in callbacks(*(step.request for step in steps)) if not function.source]
    if unwritten:
        return "\n".join(f"# {line}" for line in walkthrough(lines, unwritten))
    return "\n".join([*by_hand, *values.heading(), "", *lines]).lstrip()


class _Writer:
    """Writes each step as Python statements, or as something to do by hand."""

    def __init__(self, program: Program, values: Expressions) -> None:
        self._program = program
        self._values = values

    def instructions(self, step: Step) -> Iterator[str]:
        """How to make a file, run a program or look at a file, by hand."""
        match step.request:
            case WriteFile(name=name, text=None):
                yield f"Delete the file {name}."
            case WriteFile(name=name, text=str(text)):
                yield f"Make a file {name} that holds{':' if text else ' nothing.'}"
                yield from _listing(text.splitlines(), "The check's file")
            case ReadFile(name=name):
                yield f"Look at the file {name}."
            case Main():
                yield from self._running(step)
        if step.remark:
            yield " ".join(step.remark.split())

    def _running(self, step: Step) -> Iterator[str]:
        module = self._values.module(step.request.class_id)
        command = ["-m", module] if "." in module else [f"{module}.py"]
        words = shlex.join(["python", *command, *map(str, step.request.args)])
        yield f"Open a terminal in the folder that holds {self._values.place or command[-1]}, and run:"
        yield from (f"    {line}" for line in words.splitlines())
        if typed := step.request.input.splitlines():
            yield "Then type these lines, with Enter after each:" if typed[1:] else "Then type this, and press Enter:"
            yield from _listing([line or "(an empty line)" for line in typed], "The check")

    def lines(self, step: Step, used_later: set[int]) -> list[str]:
        request, lines = step.request, []
        if request.input:
            self._values.libraries |= {"io", "sys"}
            lines.append(f"sys.stdin = io.StringIO({quoted(request.input)})")
        for loan in request.args:
            if isinstance(loan, Tagged) and loan.loan and loan not in self._values.loans:
                lines.append(f"{(name := self._values.variable('source'))} = {self._values.write(loan)}")
                self._values.loans[loan] = name
        if isinstance(request, protocol.Operate) and request.operator == "hasNext":
            self._values.libraries.add("itertools")
            lines.append("{0}, ahead = itertools.tee({0})".format(self._values.write(request.on)))
        arguments = [self._values.write(argument) for argument in request.args]
        keywords = request.keywords or ()
        for index, keyword in enumerate(keywords, len(arguments) - len(keywords)):
            arguments[index] = f"{keyword}={arguments[index]}"
        if isinstance(request, Invoke) and request.report is not None:
            code = self._values.variable("values")
            lines.append(f"{code} = {arguments[request.report]}")
            arguments[request.report] = code
            lines.append(self._code(step, arguments))
        else:
            code = self._code(step, arguments)
        if step.caught:
            return [*lines, "try:", f"    {code}", "except Exception:", "    pass  # as it should"]
        fresh = [
            (ref, route) for ref, route in routes(step.value) if ref in used_later and ref not in self._values.objects
        ]
        if fresh:
            kind = step.value.class_name if isinstance(step.value, Ref) else "items"
            name = self._values.variable(snake_case(re.sub(r"\W", "_", kind.rpartition(".")[2])))
            self._values.objects |= {ref: route.replace("\0", name) for ref, route in fresh}
            code = f"{name} = {code}"
        elif step.shown:
            code = (
                f"print({self._values.write(step.request.on) if isinstance(step.request, protocol.ToText) else code})"
            )
        code += f"  # {' '.join(step.remark.split())}" if step.remark else ""
        return [*lines, *([f"for _ in range({step.times}):", f"    {code}"] if step.times > 1 else [code])]

    def _code(self, step: Step, arguments: list[str]) -> str:
        request = step.request
        on = self._values.write(request.on) if request.on else ""
        match request:
            case protocol.New():
                return f"{self._values.static(request.class_id)}({', '.join(arguments)})"
            case protocol.Equals():
                return f"{on} == {arguments[0]}"
            case protocol.ToText():
                return f"str({on})"
            case protocol.Iterate():
                return f"list({on})"
            case protocol.Operate():
                return operation(request.operator, [*arguments, on] if request.reflected else [on, *arguments])
            case WriteFile(text=None):
                return f"{self._values.write(Tagged('path', request.name))}.unlink()"
            case WriteFile(text=str(text)):
                return f'{self._values.write(Tagged("path", request.name))}.write_text({quoted(text)}, "utf-8")'
            case ReadFile():
                return f'{self._values.write(Tagged("path", request.name))}.read_text("utf-8")'
        assert isinstance(request, Invoke | protocol.Get | protocol.Set)
        name = self._mangled(request.member, step)
        if on and isinstance(request, Invoke) and request.class_id:
            on, arguments = "", [on, *arguments]
        elif on and name in _FUNCTIONS:
            return f"{_FUNCTIONS[name]}({on})"
        member = f"{on}.{name}" if on else self._values.static(request.class_id, name)
        if isinstance(request, Invoke):
            return f"{member}({', '.join(arguments)})"
        return f"{member} = {arguments[0]}" if isinstance(request, protocol.Set) else member

    def _mangled(self, name: str, step: Step) -> str:
        """Outside its class, `__value` goes by `_Card__value`."""
        if name.startswith("__") and not is_dunder(name):
            for owner in (*self._program.classes, *self._program.supplied):
                if step.member in owner.members and owner.kind != "module":
                    return f"_{owner.name.lstrip('_')}{name}"
        return name


def _listing(lines: Sequence[str], subject: str) -> Iterator[str]:
    yield from (f"    {line}" for line in lines[:_MOST_TYPED_LINES])
    if lines[_MOST_TYPED_LINES:]:
        yield f"{subject} goes on to line {len(lines):,}."
