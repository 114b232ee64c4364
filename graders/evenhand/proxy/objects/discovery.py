"""Finds members that only the running program has, such as a method that a loop or a decorator adds."""

from collections.abc import Iterator
from contextlib import suppress

from evenhand.languages.outline import Class, Member, Parameter
from evenhand.matching.binding import Binding, BoundClass
from evenhand.matching.differences import values_of
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Get, Ref, Value
from evenhand.rubric.interface import DeclaredMember


def discover_members(binding: Binding, agent: Agent) -> bool:
    """Add to the outline each missing member that the loaded class has. Returns whether there were any."""
    owners = binding.classes.values() if binding.language.features.dynamic_members else ()
    found = [pair for owner in owners for pair in _discover(owner, binding, agent)]
    for home, member in found:
        home.members.append(member)
    agent.reset()
    return bool(found)


def _discover(owner: BoundClass, binding: Binding, agent: Agent) -> Iterator[tuple[Class, Member]]:
    homes = [owner.found] if owner.found and not owner.found.broken else []
    if owner.declared.is_function and not owner.found:
        homes = [home for home in binding.program.classes if home.kind == "module"]
    for home in homes:
        if home.kind == "enum" and not values_of(home):  # its names are computed
            for name, _ in _present(owner.declared.values, home, agent):
                yield home, Member(name, name, "value", "public", home.file, home.line, static=True, final=True)
    for bound in owner.own_members:
        if bound.member is None and bound.declared.kind in ("method", "constant"):
            found = (pair for home in homes for pair in _look_up(bound.declared, home, binding, agent))
            yield from filter(None, [next(found, None)])


def _look_up(declared: DeclaredMember, home: Class, binding: Binding, agent: Agent) -> Iterator[tuple[Class, Member]]:
    spellings = dict.fromkeys([binding.language.spell(declared.signature)[0], declared.name, *declared.names])
    # Every object inherits special methods, such as the one for its text.
    for name, value in _present(tuple(name for name in spellings if not name.startswith("_")), home, agent):
        if declared.kind == "constant" or isinstance(value, Ref):  # plain data is no method
            member = Member(name, name, "constant", "public", home.file, home.line, static=True, final=True)
            if declared.kind == "method":
                member.kind, member.static, member.final = "method", "static" in declared.signature.modifiers, False
                member.parameters = tuple(Parameter(parameter, None) for _, parameter in declared.parameters)
            yield home, member


def _present(names: tuple[str, ...], home: Class, agent: Agent) -> Iterator[tuple[str, Value]]:
    """Those of `names` that the loaded class has, with their values."""
    for name in names:
        with suppress(Fault):
            yield name, agent.ask(Call(Get(class_id=home.id, member=name), f"{home.name}.{name}"))
