"""What the engine asks of a language. docs/agents.md gives the messages that its agent answers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from evenhand.intake import File
from evenhand.languages.outline import Member, Program, Survey, Use
from evenhand.proxy.protocol import Request, Value
from evenhand.result import Finding
from evenhand.rubric.signature import Signature, Type
from evenhand.sandbox import Folder, Process

if TYPE_CHECKING:
    from evenhand.languages.mutation import Edit, Mutant
    from evenhand.languages.testing import Framework


@dataclass(frozen=True)
class Step:
    """One request to an agent, as a line of a reproduction."""

    request: Request
    value: Value = None  # what came back, as the agent sent it
    member: Member | None = None
    times: int = 1  # more than once makes a loop
    shown: bool = False  # print the value
    remark: str | None = None  # a comment at the end of the line
    caught: bool = False  # it throws, as it should, and the program goes on


class Thrown(NamedTuple):
    """An exception that came out of the student's code."""

    family: Sequence[str]  # the names of its class and its superclasses
    message: str
    code: str  # the student's innermost line, or "" if none of theirs was running


@dataclass(frozen=True)
class Diagnosis:
    """What a language makes of an exception."""

    hint: str | None = None  # what it means, in a beginner's words
    cause: str | None = None  # where one slip makes several lines throw, what they have in common
    subject: str | None = None  # the variable or attribute that has no value
    unwritten: bool = False  # the line only stands in for code that is still to be written
    too_deep: bool = False  # calls went on calling, until the stack was full


class Style(NamedTuple):
    """How a program keeps the customs of its language."""

    # One entry for each thing that needs a doc comment: its credit from 0 to 1, and what it lacks.
    documented: list[tuple[Fraction, Finding | None]]
    breaches: dict[str, list[Finding]]  # under "naming", "indentation" and "imports"


class Repair(NamedTuple):
    """A copy of a submission that compiles, and the few small edits that made it."""

    files: Sequence[File]  # all of them, under their own paths and with their own line numbers
    edits: Sequence[Finding]  # each worded as an instruction: "Add a `;` at the end of this line."


class Features(NamedTuple):
    """The ways in which languages differ, as far as matching and calling the student's code go."""

    static_types: bool = False  # declared types are binding
    overloads: bool = False  # several methods may have one name
    interfaces: bool = False  # a class declares what it implements
    implicit_this: bool = False  # a method calls another of its class with nothing before the name
    modules: bool = False  # a file holds functions and constants, and its name may be in any letter case
    packages_are_folders: bool = False
    properties: bool = False  # an attribute may stand for a getter and a setter
    dynamic_members: bool = False  # members come into being as the code runs
    snake_case: bool = False  # `top_card` is as good as `topCard`
    constants_by_case: bool = False  # an upper-case name makes a constant
    enum_aliases: bool = False  # two names of an enum may stand for one value


class Advice(NamedTuple):
    """What students are told in their own language's terms."""

    addresses: str  # why output shows objects' addresses in place of their text
    private_mark: str | None = None  # how to make a member private, where no keyword does
    no_return: str | None = None  # why a method gave nothing back, where that compiles


@dataclass(frozen=True)
class Environment:
    """What an assignment puts round a submission's code, apart from its own sources."""

    jars: tuple[Path, ...] = ()
    packages: tuple[str, ...] = ()  # installed ones, by their import names
    expected: frozenset[str] = frozenset()  # the names that the course's sources may ask of a student's code
    expects_anything: bool = False  # the rubric declares nothing, so any other class may be a student's too
    private: tuple[Path, ...] = ()  # folders that no package may open to reading


class Language(Protocol):
    """All that the engine knows of a programming language."""

    name: str  # "java"
    title: str  # "Java"
    suffix: str  # ".java"
    archives: tuple[str, ...]  # the suffixes that count as its archive; the first is the usual one
    features: Features
    advice: Advice
    keywords: Mapping[bool | None, str]  # how it writes true, false and null
    exceptions: Mapping[str, tuple[str, ...]]  # the classes of each kind that `raises` knows, the usual one first
    unintended_exceptions: frozenset[str]  # what a slip or an unwritten method throws, which `raises` never accepts
    sample: str  # the source of an empty class named Sample

    @property
    def tests(self) -> "Framework":
        """What runs an instructor's existing test file."""

    def within(self, environment: Environment) -> "Language":
        """The same language, building and running code in `environment`."""

    def warm_up(self) -> None:
        """Start whatever `build` will need, without waiting for it."""

    def warm_jit(self) -> None:
        """Use an idle moment to make later builds quicker."""

    def requirements(self) -> list[str]:
        """The environment's packages as they are installed here, in pip's terms. Raises GraderError if one is not."""

    def toolchain(self) -> str | None:
        """The version of what builds and runs it here, on which a result depends. None where there is nothing."""

    def survey(self, file: File) -> Survey:
        """Look at a file without building it. This never fails."""

    def build(self, files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str]) -> Program:
        """Build what can be built of `files`, with the rubric's `supplied` sources (by path) beside them.

        `declared` names the classes that will be graded. Raises GraderError where the machine is to blame.
        """

    def repair(self, program: Program, declared: Collection[str], supplied: Mapping[str, str]) -> Repair | None:
        """Make `program` compile with up to three edits that have no alternative, if that can be done."""

    def launch(self, memory: int, folder: Folder | Path | None) -> Process:
        """Start an agent with `memory` bytes, without waiting for it. It may write in a Folder, and read a Path."""

    def diagnose(self, thrown: Thrown, program: Program) -> Diagnosis:
        """Explain an exception, as far as its class, its message and its line allow without a guess."""

    def review(self, program: Program, allowed: Collection[str]) -> Style:
        """Judge the style of `program`. The `allowed` names are the rubric's own, and always pass."""

    def forbidden_uses(self, files: Sequence[File], names: Sequence[str], supplied: Collection[str]) -> Iterator[Use]:
        """Each use of one of `names`, unless it means something of the student's, or a `supplied` class or module."""

    def planted_use(self, file: File, name: str) -> "Edit | None":
        """An edit that makes `file` use a forbidden name. None where the name is another language's."""

    def spell(self, signature: Signature) -> tuple[str, str]:
        """A declared member's name, and its whole signature, as a student would write them."""

    def spell_type(self, kind: Type) -> str:
        """A declared type, as a student would write it."""

    def write(self, program: Program, steps: Sequence[Step]) -> str:
        """Source code that takes `steps` when pasted beside `program`."""

    def mutants(self, files: Sequence[File]) -> Iterator["Mutant"]:
        """Every mutant of `files`. The files have to compile, though some of the mutants may not."""
