"""Finding members that only the running program has, such as a method that a loop or a decorator adds."""

from collections.abc import Iterator
from contextlib import suppress

from evenhand.languages.outline import Class, Member, Parameter
from evenhand.matching.binding import Binding
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Get
from evenhand.rubric.interface import DeclaredMember


def discover_members(binding: Binding, agent: Agent) -> bool:
    """Add to the outline each missing member that the loaded class has. Returns whether there were any."""
    found_any = False
    for owner in () if not binding.language.features.dynamic_members else binding.classes.values():
        if owner.found is None or owner.found.broken:
            continue
        for bound in owner.own_members:
            if bound.member is None and bound.declared.kind in ("method", "constant"):
                members = list(_look_up(bound.declared, owner.found, binding, agent))[:1]
                owner.found.members += members
                found_any |= bool(members)
    agent.reset()
    return found_any


def _look_up(declared: DeclaredMember, owner: Class, binding: Binding, agent: Agent) -> Iterator[Member]:
    for name in dict.fromkeys([binding.language.spell(declared.signature)[0], declared.name, *declared.names]):
        if name.startswith("_"):  # every object inherits special methods, such as the one for its text
            continue
        with suppress(Fault):
            agent.ask(Call(Get(class_id=owner.id, member=name), f"{owner.name}.{name}"))
            yield Member(
                name=name,
                plain_name=name,
                kind="method" if declared.kind == "method" else "constant",
                visibility="public",
                file=owner.file,
                line=owner.line,
                parameters=tuple(Parameter(parameter, None) for _, parameter in declared.parameters),
                static="static" in declared.signature.modifiers,
                final=declared.kind == "constant",
            )
