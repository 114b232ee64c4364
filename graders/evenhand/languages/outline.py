"""What a submission declares, in the same terms for every language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from evenhand.intake import File
from evenhand.result import Finding, Problem
from evenhand.rubric.signature import Type

CONSTRUCTOR = "new"

Visibility = Literal["public", "protected", "package", "private"]
MemberKind = Literal["constructor", "method", "property", "field", "constant", "value"]  # a value is an enum's


class Survey(NamedTuple):
    """A quick look at one file, which may be broken. It decides whether the file counts."""

    declares: tuple[str, ...]  # its types, nested ones too
    provides: tuple[str, ...]  # the names by which other files reach it: its types, or its module
    refers: frozenset[str]  # the names by which it reaches other files
    mentions: frozenset[str]  # every identifier
    package: str
    runnable: bool  # it has a main, or does work when run as a script
    is_test: bool  # it uses a unit-testing framework
    functions: frozenset[str] = frozenset()  # the names of its functions and static methods
    methods: frozenset[str] = frozenset()  # further names that may be meant as a function, such as its methods'


class Use(NamedTuple):
    """A line that uses a forbidden name."""

    name: str  # as the rubric writes it
    file: str
    line: int


@dataclass(frozen=True)
class Parameter:
    """One parameter of a method or a constructor."""

    name: str
    type: Type | None  # None where the source does not say
    optional: bool = False
    # Other names that tell what it is for: the field that stores it, the parameter that it is passed on to,
    # the getter or field that it is compared with.
    roles: tuple[str, ...] = ()
    variadic: bool = False  # it is one of any number, each of which is passed by itself


@dataclass(eq=False)
class Member:
    """A constructor, method, property, field, constant or enum value that a class has."""

    name: str  # as the student wrote it
    # The name without the language's customs: `_value` is "value", `__str__` (or `__repr__` alone) "toString",
    # `__eq__` "equals", `__len__` "size", and every constructor is CONSTRUCTOR.
    plain_name: str
    kind: MemberKind
    visibility: Visibility
    file: str
    line: int
    type: Type | None = None  # of the field, or of the result; None where the source does not say
    parameters: tuple[Parameter, ...] = ()
    static: bool = False
    final: bool = False  # also a property without a setter
    abstract: bool = False
    overrides: bool = False  # it is marked as overriding an inherited method
    customary: bool = False  # never an extra member: main, overrides of the root class's methods, dunder methods
    implicit: bool = False  # made by the language: a default constructor, a record's or a dataclass's members
    calls: frozenset[str] = frozenset()  # plain names of what the body calls or reads as a property
    super_calls: frozenset[str] = frozenset()  # those called on the superclass; CONSTRUCTOR only with arguments
    assigns: frozenset[str] = frozenset()  # plain names of the own fields that the body writes
    mentions: frozenset[str] = frozenset()  # identifiers in the body or initialiser; `a.b` gives "a", "b" and "a.b"
    suspicions: tuple[Finding, ...] = ()  # beginners' slips seen here, each worded as a hint
    broken: Problem | None = None  # it does not compile
    keyword_only: tuple[str, ...] = ()  # the names of further parameters, which cannot be given by position


@dataclass(eq=False)
class Class:
    """A type or, where a language has them, a module: its functions are static methods."""

    name: str  # the simple name
    id: str  # how the agent knows it
    kind: Literal["class", "enum", "interface", "module"]
    package: str
    file: str
    line: int
    public: bool = True
    abstract: bool = False
    extends: Type | None = None  # a built-in list is "ArrayList"
    implements: tuple[Type, ...] | None = ()  # None where the language has no such declaration
    members: list[Member] = field(default_factory=list)  # its own, not the inherited ones
    inherited: list[Member] = field(default_factory=list, repr=False)  # from the language's and the course's classes
    type_variables: frozenset[str] = frozenset()  # its own and its methods'
    runnable: bool = False
    broken: Problem | None = None  # nothing in it can be used
    flawed: Problem | None = None  # its own declaration is wrong, but its members can be used
    calls: frozenset[str] | None = None  # where its file runs as a script: plain names that any code in it calls


class Variant(NamedTuple):
    """Another choice of the top-level lines that run on import, for the checks that failed with the first."""

    is_whole: bool = False  # every line runs, as it does for the student
    lines: Mapping[str, frozenset[int]] = MappingProxyType({})  # for some files, those that run of the lines in doubt


@dataclass(eq=False)
class Program:
    """A submission, built as far as it can be."""

    files: list[File]
    classes: list[Class]
    code: dict[str, Any]  # what the agent's `load` request carries
    problems: list[Problem] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)
    caveats: list[Finding] = field(default_factory=list)  # what we did that may cost points; shown if any are lost
    literals: frozenset[str | int] = frozenset()  # in the code, escapes resolved; not in comments or docstrings
    supplied: list[Class] = field(default_factory=list)  # the course's own classes, which a check may use too
    unmet: list[Problem] = field(default_factory=list)  # where the course's code needs what the student's lacks
    start_up: float = 0  # the seconds that its libraries may take to load, which are not the student's
    variants: list[Variant] = field(default_factory=list)  # those worth a try, likeliest first
    variant: Variant | None = None  # the one that `code` holds
    recompile: Callable[[Variant], dict[str, Any]] | None = None  # gives what a variant changes in `code`

    def switch_to(self, variant: Variant | None) -> None:
        """Make `code` that of a variant, if there is one."""
        if variant and self.recompile:
            self.variant, self.code = variant, self.code | self.recompile(variant)
