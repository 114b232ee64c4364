"""Learning the student's own form of each enum and each choice."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from evenhand.languages.outline import Class
from evenhand.matching.binding import BoundClass
from evenhand.matching.differences import values_of
from evenhand.matching.members import BoundMember
from evenhand.proxy.call import Call
from evenhand.proxy.codec.values import Option
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.programs import Programs
from evenhand.proxy.protocol import Fields, Get, Static, Value
from evenhand.proxy.session import Session
from evenhand.result import Status
from evenhand.rubric.names import edit_distance

Spellings = Mapping[str, Sequence[str]]
_FILLERS = {"int": 1, "long": 1, "double": 1.0, "boolean": True, "String": "text"}
_MOST_FORMS = 5


class Options:
    """An enum or a choice, as a check sees it: iterate over the student's values, or take one by its declared name."""

    def __init__(self, name: str, declared: Sequence[str], options: list[Option] | Fault) -> None:
        self._name = name
        self._declared = declared
        self._options = options

    def __iter__(self) -> Iterator[Option]:
        if isinstance(self._options, Fault):
            raise self._options
        if not self._options:
            raise self._missing("values")
        return iter(self._options)

    def __getattr__(self, name: str) -> Option:
        if name not in self._declared:
            raise AttributeError(f"The rubric declares no {name} in {self._name}.")
        free = (option for option in self if option == name or option not in self._declared)
        near = [(distance, option) for option in free if (distance := edit_distance(name, option)) is not None]
        if not near:
            raise self._missing(name)
        return min(near)[1]

    def _missing(self, what: str) -> Fault:
        return Fault(f"{self._name} has no {what} yet.", Status.MISSING, cause=f"{self._name} is missing", calls=())


def enum_options(session: Session, bound: BoundClass) -> list[Option]:
    """The student's values, misspelt or not. Where the enum is missing, text stands in."""
    if bound.found is None:
        return [Option(name, name) for name in bound.declared.values]
    found = session.require_class(bound)
    options = [Option(item.name, Static(found.id, item.name)) for item in values_of(found)]
    if found.kind == "enum" and not session.binding.language.features.enum_aliases:
        return options
    distinct: list[Option] = []
    for option in options:
        option.value = session.ask(Call(Get(class_id=found.id, member=str(option)), found.name))
        if all(other.value != option.value for other in distinct):  # two names may stand for one value
            distinct.append(option)
    return distinct


def choice_options(session: Session, programs: Programs, name: str) -> list[Option]:
    """A choice in the form that the student's code takes: an enum of theirs, or text in their spelling."""
    binding, spellings = session.binding, session.binding.rubric.choices[name]
    uses = (
        (owner, bound, position)
        for owner in binding.classes.values()
        for bound in owner.members
        if bound.can_take_arguments and not bound.is_attribute
        for position, index in enumerate(bound.order)
        if bound.declared.parameters[index][0].name == name
    )
    if (use := next(uses, None)) is None:
        return _in_text(spellings, [], set())[0]
    owner, bound, position = use
    assert bound.member
    kind = bound.member.parameters[position].type if binding.language.features.static_types else None
    passed = [] if kind else _passed_by_the_program(session, programs, owner, position)
    enums = [found for found in binding.program.classes if found.kind == "enum"]
    named = {value.class_id for value in passed if isinstance(value, Static)}
    if own := [found for found in enums if found.id in named or (kind and kind.name == found.name)]:
        return _in_enum(session, spellings, own[0])
    forms = _in_text(spellings, passed, binding.program.literals)
    if kind and kind.unboxed == "char":
        forms = [form for form in forms if all(len(option.text or "") == 1 for option in form)] or forms
    forms = forms[:_MOST_FORMS]
    if not kind and not passed:
        forms = [*filter(None, (_in_enum(session, spellings, found) for found in enums)), *forms]
    return _first_that_works(session, owner, bound, name, forms)


def _passed_by_the_program(session: Session, programs: Programs, owner: BoundClass, position: int) -> list[Value]:
    """Without types, only the student's own program shows what a constructor is meant to be given."""
    for bound in session.binding.classes.values():
        if bound.declared.kind == "program" and owner.found:
            with suppress(Fault, LookupError):
                run = next(programs.runs(bound, (), "", 1, 1))
                names = owner.found.id, owner.found.name
                return [made.args[position] for made in run.call.reply.seen if made.class_id in names]
    return []


def _in_enum(session: Session, spellings: Spellings, found: Class) -> list[Option]:
    options: dict[str, Option] = {}
    for value in values_of(found):
        wire = Static(found.id, value.name)
        texts = [value.name]
        with suppress(Fault):
            fields = session.snapshot(Fields(on=wire), found.name).fields
            texts += [text for text in fields.values() if isinstance(text, str)]
        meant = (name for text in texts for name, known in spellings.items() if _is_one_of(text, (name, *known)))
        if name := next(meant, None):
            options.setdefault(name, Option(name, wire, [*spellings[name], value.name]))
    return [options[name] for name in spellings if name in options]


def _is_one_of(text: str, known: Sequence[str]) -> bool:
    return any(
        text.casefold() == spelling.casefold() or (len(spelling) > 2 and edit_distance(spelling, text) is not None)
        for spelling in known
    )


def _in_text(
    spellings: Spellings, passed: Sequence[Value], literals: frozenset[str | int] | set[str]
) -> list[list[Option]]:
    """Each consistent way to write the options, the one with most support in the student's code first."""
    ways = dict.fromkeys(
        tuple(case(known[min(index, len(known) - 1)]) for known in spellings.values())
        for index in range(max(map(len, spellings.values())))
        for case in (str, str.upper, str.lower, str.title)
    )
    ranked = sorted(ways, key=lambda texts: -sum(10 * (text in passed) + (text in literals) for text in texts))
    return [
        [Option(name, text, spellings[name]) for name, text in zip(spellings, texts, strict=True)] for texts in ranked
    ]


def _first_that_works(
    session: Session, owner: BoundClass, bound: BoundMember, name: str, forms: list[list[Option]]
) -> list[Option]:
    """Try each form on the constructor. The best is one whose objects then read differently from each other."""
    kinds = [kind.name for kind, _ in bound.declared.parameters]
    if bound.declared.kind != "constructor" or not set(kinds) <= {name, *_FILLERS} or owner.found is None:
        return forms[0]
    accepted = []
    for form in forms:
        session.reset()
        try:
            texts = set()
            for option in form:
                arguments = [option if kind == name else _FILLERS[kind] for kind in kinds]
                texts.add(str(session.invoke(bound, owner, arguments, class_id=owner.found.id)))
        except Fault as fault:
            if fault.status is not Status.EXCEPTION:
                break
            continue
        if len(texts) == len(form):
            return form
        accepted.append(form)
    return (accepted or forms)[0]
