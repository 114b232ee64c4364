"""Reading the student's objects and source, without running their code."""

from contextlib import suppress
from typing import Any

from evenhand.grading.work import Work, loaded_from
from evenhand.languages.outline import Class, Member
from evenhand.proxy.call import Call
from evenhand.proxy.codec.encoder import ref_of
from evenhand.proxy.codec.snapshots import Snapshot
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.functions import Function
from evenhand.proxy.objects.proxies import ClassProxy, Instance, bound_of, session_of
from evenhand.proxy.protocol import Fields, Get


def fields(target: Instance | ClassProxy) -> Snapshot:
    """An object's fields, or a class's static ones, read without running the student's code."""
    session = session_of(target)
    if isinstance(target, Instance):
        ref = ref_of(target, session.agent)
        return session.snapshot(Fields(on=ref), ref.class_name)
    found = session.require_class(bound_of(target))
    return session.snapshot(Fields(class_id=found.id), found.name)


def linked(first: Any, link: str = "next") -> list[Snapshot]:
    """The nodes of a linked list, from the snapshot `first` along the field `link`. A circle fails the check."""
    nodes: dict[Snapshot, None] = {}
    node = first
    while isinstance(node, Snapshot) and node.is_students:
        if node in nodes:
            raise Fault(
                f"The {node.type} objects are linked in a circle.",
                expected="a list that ends",
                actual=f"a circle after {len(nodes)}",
                hint=f"Some `{link}` points back to an earlier {node.type}. The last one has to point nowhere.",
            )
        nodes[node] = None
        node = node[link]
    return list(nodes)


def outline(target: ClassProxy | Function, member: str | None = None) -> Any:
    """The student's declaration of a function, of a class, or of one of its declared members."""
    if isinstance(target, Function):
        return target.declaration()
    found: Class = session_of(target).require_class(bound_of(target))
    if member is None:
        return found
    bound = bound_of(target).named(member)[0]
    if bound.member is None:
        raise session_of(target).missing(bound, bound_of(target))
    return bound.member


def reaches(target: ClassProxy | Function, member: str | None = None) -> list[Member]:
    """A declared member, and all of the student's members that it may call. With no member, all that a program may."""
    binding = session_of(target).binding
    if member is not None or isinstance(target, Function):
        return binding.reached_from(outline(target, member))
    program: Class = outline(target)
    if program.calls is None:
        # A static method that nothing calls never runs, unless it is main.
        wanted = {"main"}.union(*(caller.calls for owner in binding.program.classes for caller in owner.members))
        live = [own for own in program.members if own.kind != "method" or not own.static or own.plain_name in wanted]
        return list(dict.fromkeys(reached for own in live for reached in binding.reached_from(own)))
    # A script's calls are known for its whole file, so only those that leave the file are followed further.
    everything = [member for owner in binding.program.classes for member in owner.members]
    names = names_in(target)
    called = [
        member
        for member in everything
        if member.plain_name in program.calls or (member.kind == "property" and member.name in names)
    ]
    own_names = {member.name for member in called if member.file == program.file}
    further = (reached for member in called if member.name not in own_names for reached in binding.reached_from(member))
    return list(dict.fromkeys([*called, *further]))


def names_in(target: ClassProxy | Function) -> frozenset[str]:
    """Every identifier in the file of a class or a function, even in parts that do not compile."""
    binding, found = session_of(target).binding, outline(target)
    return next(binding.language.survey(file).mentions for file in binding.program.files if file.path == found.file)


def constants(work: Work) -> dict[str, Any]:
    """The values of all the named constants in the student's code."""
    session, values = loaded_from(work).session, {}
    for owner in session.binding.program.classes:
        for member in owner.members:
            if member.static and member.kind in ("constant", "value"):
                call = Call(Get(class_id=owner.id, member=member.name), f"{owner.name}.{member.name}")
                with suppress(Fault):
                    values[call.label] = session.result_of(call, None)
    return values


def literals(work: Work) -> frozenset[str | int]:
    """The strings, characters and integers that are written in the student's code."""
    return loaded_from(work).binding.program.literals
