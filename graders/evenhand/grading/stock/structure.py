"""Stock checks on classes and their members."""

from collections.abc import Iterator

from evenhand.grading.stock.findings import at, demand_none, parts_of, unmet
from evenhand.grading.work import LoadedSubmission
from evenhand.languages.outline import CONSTRUCTOR, Class, Member
from evenhand.matching.binding import BoundClass
from evenhand.matching.differences import (
    class_differences,
    extra_members,
    is_absent,
    member_differences,
    parent_differences,
    values_of,
)
from evenhand.matching.nearness import has_setter
from evenhand.proxy.failures import does_not_compile
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.options import enum_options
from evenhand.result import Finding, Status
from evenhand.rubric.model import Stock
from evenhand.rubric.names import subject


def classes(loaded: LoadedSubmission, stock: Stock) -> None:
    findings = []
    for name, bound in loaded.binding.own.items():
        if bound.found is None:
            findings.append(Finding(message=f"There is no {name} yet."))
        elif bound.declared.kind == "program" and bound.is_misnamed:
            findings.append(at(bound.found, f"The main program should be in {name}, not in {bound.found.name}."))
        elif bound.declared.kind == "program" and not bound.found.runnable:
            findings.append(at(bound.found, f"{bound.found.name} has no main program yet."))
    demand_none(findings, f"Some of the task's {parts_of(loaded.binding.rubric)} are not there.")


def interface(loaded: LoadedSubmission, stock: Stock) -> None:
    """All or nothing: the members and, unless only some `members` are asked about, the class's own declaration."""
    session, binding = loaded.session, loaded.binding
    if stock.of not in binding.rubric.classes:
        _functions(loaded, stock)
        return
    owner, found = _class_of(loaded, stock)
    if found.flawed and not stock.members:
        raise does_not_compile(f"The check on {found.name}'s members", found.flawed)
    whole = not stock.members or any(
        declared.kind == "constructor" for declared in owner.declared.members if declared.name in stock.members
    )
    findings = [at(found, f"{found.name} {difference}.") for difference in class_differences(owner, binding) if whole]
    absent = []
    for bound in owner.own_members:
        if stock.members and bound.declared.name not in stock.members:
            continue
        if is_absent(bound, owner, binding):
            absent.append(session.missing(bound, owner))
            findings.append(at(found, absent[-1].message))
        elif bound.member:
            label = session.label(bound, found)
            for difference in member_differences(bound, owner, binding):
                findings.append(at(bound.member, f"{label} {difference}."))
    for member in extra_members(owner, binding) if whole else ():
        what = (
            f"A second constructor of {found.name}" if member.kind == "constructor" else f"{found.name}.{member.name}"
        )
        way_out = "Remove it, or make it a constant." if member.kind == "field" else "Remove it, or make it private."
        findings.append(at(member, f"{what} is not one of the task's members. {way_out}"))
    if len(findings) == len(absent) == 1:
        raise absent[0]
    demand_none(findings, f"{found.name} differs from the task in {len(findings)} ways.")


def _functions(loaded: LoadedSubmission, stock: Stock) -> None:
    """The `interface` check of one function, of some, or of all."""
    binding = loaded.binding
    wanted = [stock.of] if stock.of else stock.members or [function.name for function in binding.rubric.functions]
    findings, absent = [], []
    for owner in map(binding.classes.__getitem__, dict.fromkeys(wanted)):
        for bound in owner.members:
            if bound.member:
                differences = member_differences(bound, owner, binding)
                findings += [at(bound.member, f"{bound.member.name} {difference}.") for difference in differences]
                continue
            if owner.found and owner.found.broken:
                raise does_not_compile(f"The check on {owner.name}", owner.found.broken)
            absent.append(loaded.session.missing(bound, owner))
            findings.append(Finding(message=absent[-1].message))
    if len(findings) == len(absent) == 1:
        raise absent[0]
    demand_none(findings, f"The functions differ from the task in {len(findings)} ways.")


def values(loaded: LoadedSubmission, stock: Stock) -> None:
    owner, found = _class_of(loaded, stock)
    loaded.session.require_class(owner)
    names = {value.name: value for value in values_of(found)}
    if problem := found.flawed or next((value.broken for value in names.values() if value.broken), None):
        raise does_not_compile(found.name, problem)
    findings = [] if found.kind == "enum" else [at(found, f"{found.name} should be an enum.")]
    if owner.is_misnamed:
        findings.append(at(found, f"{found.name} should be named {owner.name}."))
    findings += [at(found, f"{found.name} has no {name}.") for name in owner.declared.values if name not in names]
    findings += [
        at(value, f"{name} is not one of the task's values.")
        for name, value in names.items()
        if name not in owner.declared.values
    ]
    usable = enum_options(loaded.session, owner) if names else []
    findings += [
        at(value, f"{name} has the same value as another, so it is only a second name.")
        for name, value in names.items()
        if name not in usable
    ]
    demand_none(findings, f"{owner.name} should have exactly these values: {', '.join(owner.declared.values)}.")


def inherits(loaded: LoadedSubmission, stock: Stock) -> None:
    owner, found = _class_of(loaded, stock)
    findings = [at(found, f"{found.name} {difference}.") for difference in parent_differences(owner, loaded.binding)]
    demand_none(findings, f"{found.name} does not inherit what the task says.")


def public(loaded: LoadedSubmission, stock: Stock) -> None:
    _, found = _class_of(loaded, stock)
    if not found.public:
        raise unmet(at(found, f"{found.name} should be public."))


def private_state(loaded: LoadedSubmission, stock: Stock) -> None:
    owner, found = _class_of(loaded, stock)
    members = [member for owned in owner.lineage for member in owned.members]
    if not any(member.kind == "field" for member in members):
        raise Fault(f"{found.name} has no data yet.", Status.MISSING, place=at(found, found.name), calls=())
    mark = loaded.binding.language.advice.private_mark
    advice = f" {mark.capitalize()}." if mark else ""
    open_levels = ("public",) if stock.level == "not_public" else ("public", "protected", "package")
    findings = []
    for member in members:
        if member.visibility not in open_levels or (stock.level == "unchangeable" and _may_be_open(member, owner)):
            continue
        if member.kind == "field":
            findings.append(at(member, f"{found.name}.{member.name} should be private.{advice}"))
        elif member.kind == "property" and not _may_be_open(member, owner):
            findings.append(at(member, f"{found.name}.{member.name} has a setter, so anyone can change it."))
    if stock.level == "unchangeable":
        findings += _setters(owner, found, members)
    demand_none(findings, f"Other classes can reach {found.name}'s data.")


def _may_be_open(member: Member, owner: BoundClass) -> bool:
    """Whether a field may be public: it is final, the task gives it a setter, or it is one of the task's constants."""
    names = {member.plain_name} | {bound.declared.name for bound in owner.members if bound.member is member}
    is_constant = any(bound.member is member and bound.declared.kind == "constant" for bound in owner.members)
    return member.final or is_constant or any(has_setter(owner.declared.members, name) for name in names)


def _setters(owner: BoundClass, found: Class, members: list[Member]) -> Iterator[Finding]:
    declared = {bound.member for bound in owner.members}
    guarded = {
        bound.member.plain_name
        for bound in owner.members
        if bound.member
        and bound.declared.kind == "field"
        and not has_setter(owner.declared.members, bound.declared.name)
    }
    for member in members:
        is_extra_method = member.kind == "method" and member not in declared and not member.customary
        if is_extra_method and member.visibility != "private":
            for name in sorted(member.assigns & guarded):
                yield at(member, f"{found.name}.{member.name} lets anyone change the {' '.join(subject(name))}.")


def calls_super(loaded: LoadedSubmission, stock: Stock) -> None:
    session = loaded.session
    owner, found = _class_of(loaded, stock)
    bound = owner.named((stock.of or "").partition(".")[2])[0]
    if bound.member is None or is_absent(bound, owner, session.binding):
        raise session.missing(bound, owner)
    inherited = {
        namesake.member.plain_name
        for other in session.binding.classes.values()
        for namesake in other.named(bound.declared.name)
        if namesake.member
    }
    if "toString" in inherited:
        inherited.add("repr")  # a language's second form of an object's text
    wanted = {CONSTRUCTOR} if bound.declared.kind == "constructor" else inherited
    if not any(reached.super_calls & wanted for reached in session.binding.reached_from(bound.member, [found])):
        if bound.member.broken:
            raise does_not_compile(session.label(bound, found), bound.member.broken)
        what = "hand its arguments up to" if bound.declared.kind == "constructor" else "call the version in"
        raise unmet(at(bound.member, f"{session.label(bound, found)} should {what} its superclass."))


def _class_of(loaded: LoadedSubmission, stock: Stock) -> tuple[BoundClass, Class]:
    owner = loaded.binding.classes[(stock.of or "").partition(".")[0]]
    # A class that does not compile can often still be read.
    return owner, owner.found if owner.found and owner.found.members else loaded.session.require_class(owner)
