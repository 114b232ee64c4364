"""The to-do list: telling what is not written yet from what is written wrongly."""

import re
from collections.abc import Iterator
from itertools import pairwise

from evenhand.intake import File
from evenhand.languages.outline import Class, Member
from evenhand.matching.binding import Binding, BoundClass
from evenhand.matching.differences import class_differences, is_absent, member_differences, value_named
from evenhand.matching.members import BoundMember
from evenhand.result import Check, Result, Status, Todo
from evenhand.rubric.course import Assignment, files_under

# A template marks a gap with a line that throws, and says so: best as "Write" and what belongs there.
_NAMED_GAP = re.compile(r"""(["'])Write (.+?)\1""")
_GAP = re.compile(r"""["'](Write |to-?do)|not implemented|notimplemented\w|unsupported ?operation|not written""", re.I)
_THROW = re.compile(r"\b(raise|throw)\b")
# Students and their editors mark gaps too.
_OWN_GAP = re.compile(r"\b(raise NotImplementedError|throw new UnsupportedOperationException)\b")

_FUNCTIONS = "Functions"  # the group of those that belong to no declared class
_Place = tuple[str | None, int | None]


def add_todo(result: Result, binding: Binding, assignment: Assignment) -> None:
    """Fill in `result.todo`, and mark the checks that fail only because something is not written yet."""
    failed = [check for _, check in result.failures() if check.status is not Status.GRADER_FAULT]
    if not failed:
        return
    template = files_under(assignment.template(binding.language.name))
    starters = [File(name, path.read_bytes()).text for name, path in template.items()]
    gaps = _gaps(result, starters, failed, binding)
    absent = [check for check in failed if _lacks_member(check, binding)]
    is_untouched = {source.text for source in result.sources} <= set(starters)
    if gaps or (absent and any(map(_has_absent_part, binding.own.values()))):
        result.todo = list(_todo(binding, gaps))
    if is_untouched and not result.todo:
        result.todo = list(_open_criteria(result))
    if not result.todo:
        return
    is_blank = is_untouched or not any(bound.found for bound in binding.own.values())
    for check in failed:
        if gap := gaps.get(_stopped_at(check)):
            _retell(check, gap)
        check.unwritten = bool(gap) or check in absent or (is_blank and check.status is not Status.COMPILE_ERROR)


def _stopped_at(check: Check) -> _Place:
    if check.trace:
        return check.trace[0].file, check.trace[0].line
    return (check.file, check.line) if check.unwritten else (None, None)


def _lacks_member(check: Check, binding: Binding) -> bool:
    """Whether a check fails for want of a member. One that takes other arguments is written, so it does not count."""
    members = [member for owner in binding.program.classes for member in owner.members if not member.implicit]
    is_written = any((member.file, member.line) == (check.file, check.line) for member in members)
    return check.status is Status.MISSING and not is_written


def _has_absent_part(owner: BoundClass) -> bool:
    found = owner.found
    if found is None or (owner.declared.kind == "program" and not found.runnable):
        return True
    if any(value_named(name, owner) is None for name in owner.declared.values):
        return True
    return any(bound.member is None or bound.member.implicit for bound in owner.own_members)


def _retell(check: Check, gap: Todo) -> None:
    """Reword a check that stopped at a gap. That is no mistake, so there is nothing to compare or to reproduce."""
    check.message = f"{gap.message}."
    check.expected = check.actual = check.reproduction = check.relies_on = check.hint = None
    check.file, check.line, check.trace = gap.file, gap.line, []


def _gaps(result: Result, starters: list[str], failed: list[Check], binding: Binding) -> dict[_Place, Todo]:
    """The lines that stand for code to come. Those that stopped a check come first."""
    marked = {line.strip() for text in starters for line in text.split("\n") if _GAP.search(line)}
    stopped = {_stopped_at(check) for check in failed}
    # The run may know of others, such as a method with an empty body.
    known = {_stopped_at(check) for check in failed if check.unwritten}
    reached: dict[_Place, Todo] = {}
    unreached: dict[_Place, Todo] = {}
    for source in result.sources:
        lines = [line.strip() for line in re.split(r"\r\n?|\n", source.text)]
        for number, (before, line) in enumerate(pairwise(["", *lines]), 1):
            place = source.path, number
            if place in known or (place in stopped and (line in marked or _OWN_GAP.search(line))):
                reached[place] = _gap(source.path, number, line, binding)
            elif line in marked and _THROW.search(line) and not before.startswith("return"):
                unreached[place] = _gap(source.path, number, line, binding)
    # Where all the code ran and no gap threw, they are no gaps, whatever they say. An error may hide them, though.
    is_cut_short = any(check.status in (Status.BLOCKED, Status.COMPILE_ERROR) for check in failed)
    return reached | unreached if reached or is_cut_short else {}


def _gap(file: str, line: int, text: str, binding: Binding) -> Todo:
    owner, member = _enclosing(file, line, binding)
    classes = [bound for bound in binding.own.values() if not bound.declared.is_function]
    names = (bound.name for bound in classes if owner and bound.found is owner)
    group = next(names, owner.name if owner else file)
    functions = [bound.member for home in binding.own.values() if home not in classes for bound in home.members]
    if member and member in functions:
        group, label, what = _FUNCTIONS, member.name, member.name
    elif member is None:
        label, what = "the rest", group
    elif member.kind == "constructor" and member.name == group:
        label, what = "the constructor", f"the {group} constructor"
    else:
        label, what = member.name, f"{group}.{member.name}"
    if named := _NAMED_GAP.search(text):
        what = named[2]
    return Todo(message=f"Write {what}", group=group, label=label, file=file, line=line)


def _enclosing(file: str, line: int, binding: Binding) -> tuple[Class | None, Member | None]:
    """The declaration that begins nearest above a line."""
    above = [
        ((member or owner).line, owner, member)
        for owner in binding.program.classes
        for member in (None, *owner.members)
        if member is None or (member.kind in ("constructor", "method", "property") and not member.implicit)
        if owner.file == file and (member or owner).line <= line
    ]
    _, owner, member = max(reversed(above), key=lambda entry: entry[0], default=(0, None, None))
    return owner, member


def _todo(binding: Binding, gaps: dict[_Place, Todo]) -> Iterator[Todo]:
    for name, owner in binding.own.items():
        if owner.declared.is_function:
            yield from _function_todo(owner, binding)
            continue
        own_gaps = [gap for gap in gaps.values() if gap.group == name]
        yield from {item.label: item for item in _class_todo(owner, own_gaps, binding)}.values()
    yield from (gap for gap in gaps.values() if gap.group not in binding.own)


def _function_todo(owner: BoundClass, binding: Binding) -> Iterator[Todo]:
    for bound in owner.members:
        name, signature = binding.language.spell(bound.declared.signature)
        if bound.member is None:
            yield Todo(message=f"Write the function {signature}", group=_FUNCTIONS, label=name)
        elif differences := " and ".join(member_differences(bound, owner, binding)):
            yield _at(bound.member, f"{bound.member.name} {differences}.", _FUNCTIONS, name)


def _class_todo(owner: BoundClass, gaps: list[Todo], binding: Binding) -> Iterator[Todo]:
    """What is left to write of a class. Its data comes first, since the methods use it."""
    name, kind, found = owner.name, owner.declared.kind, owner.found
    if found is None:
        yield Todo(message=f"Write the {kind} {name}", group=name, label=f"the whole {kind}")
        return
    if found.broken:
        return
    for difference in class_differences(owner, binding):
        yield _at(found, f"{found.name} {difference}.", name, difference)
    for value in owner.declared.values:
        if value_named(value, owner) is None:
            yield _at(found, f"Add the value {value} to {name}", name, value)
    fields = [bound for bound in owner.own_members if bound.declared.signature.parameters is None]
    methods = [bound for bound in owner.own_members if bound not in fields]
    constructors = {member.name for member in found.members if member.kind == "constructor"}
    if binding.language.features.dynamic_members and any(gap.label in constructors for gap in gaps):
        # There the constructor makes the fields, so they are no step of their own.
        fields = [bound for bound in fields if "static" in bound.declared.signature.modifiers]
    yield from _member_todo(fields, owner, binding)
    yield from gaps
    yield from _member_todo(methods, owner, binding)
    if kind == "program" and not found.runnable:
        yield _at(found, f"Write the main program of {found.name}", name, "main")


def _member_todo(members: list[BoundMember], owner: BoundClass, binding: Binding) -> Iterator[Todo]:
    assert owner.found
    for bound in members:
        name, signature = binding.language.spell(bound.declared.signature)
        label = "the constructor" if name == owner.name else name
        member = bound.member
        if member is None or is_absent(bound, owner, binding) or (member.implicit and not bound.can_take_arguments):
            what = f"the {bound.declared.kind} {name}" if bound.declared.signature.parameters is None else signature
            yield _at(owner.found, f"Add {what} to {owner.name}", owner.name, label)
        elif differences := " and ".join(member_differences(bound, owner, binding)):
            subject = f"The {owner.name} constructor" if name == owner.name else f"{owner.name}.{member.name}"
            yield _at(member, f"{subject} {differences}.", owner.name, label)


def _at(place: Class | Member, message: str, group: str, label: str) -> Todo:
    return Todo(message=message, group=group, label=label, file=place.file, line=place.line)


def _open_criteria(result: Result) -> Iterator[Todo]:
    """The list for a template that marks no gaps."""
    for section in result.sections:
        for criterion in section.criteria:
            if not all(check.passed for check in criterion.checks):
                yield Todo(message=criterion.title, group=section.title, label=criterion.title)
