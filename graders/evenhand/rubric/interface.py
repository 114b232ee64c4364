"""The declared interface: the classes and members that an assignment asks for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from evenhand.rubric.signature import Signature, Type, parse_signature, parse_type
from evenhand.rubric.table import Table

Parsed = TypeVar("Parsed")


def _parsed_by(parse: Callable[[str], Parsed]) -> PlainValidator:
    def validate(text: Any) -> Parsed:
        if not isinstance(text, str):
            raise ValueError("must be text in quotes")
        try:
            return parse(text)
        except ValueError as error:
            raise ValueError(f"cannot read '{text}': {error}") from None

    return PlainValidator(validate)


DeclaredType = Annotated[Type, _parsed_by(parse_type)]
DeclaredSignature = Annotated[Signature, _parsed_by(parse_signature)]


class DeclaredMember(Table):
    """A constructor, method, field or constant that the task asks for."""

    signature: DeclaredSignature = Field(alias="is")
    also: tuple[DeclaredSignature, ...] = ()  # other types that are just as good
    names: tuple[str, ...] = ()  # other names that are just as good
    free: tuple[Literal["name", "order"], ...] = ()  # what the handout leaves to the student
    changes: bool | None = None  # whether it changes its object; by default, if it returns nothing

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, entry: Any) -> Any:
        return {"is": entry} if isinstance(entry, str) else entry

    @property
    def name(self) -> str:
        return self.signature.name

    @property
    def kind(self) -> Literal["constructor", "method", "field", "constant"]:
        if self.signature.parameters is None:
            return "constant" if self.signature.modifiers >= {"static", "final"} else "field"
        return "method" if self.signature.type else "constructor"

    @property
    def parameters(self) -> tuple[tuple[Type, str], ...]:
        return self.signature.parameters or ()

    @property
    def is_query(self) -> bool:
        """Whether a reproduction can do without a call of it, when the result is not used."""
        return self.signature.type != Type("void") if self.changes is None else not self.changes


def _as_function(member: DeclaredMember) -> DeclaredMember:
    if member.kind != "method":
        raise ValueError(f"'{member.name}' needs a result type and brackets, as in int half(int number)")
    static = replace(member.signature, modifiers=member.signature.modifiers | {"static"})
    return member.model_copy(update={"signature": static})


DeclaredFunction = Annotated[DeclaredMember, AfterValidator(_as_function)]


class DeclaredClass(Table):
    """A class, enum, interface or main program that the task asks for."""

    kind: Literal["class", "enum", "interface", "program"] = "class"
    names: tuple[str, ...] = ()
    type_parameters: tuple[str, ...] = ()  # by name; a rubric writes them after the class's: [classes."Deque<Item>"]
    public: bool = False
    abstract: bool | None = None  # None leaves it free
    extends: DeclaredType | None = None
    implements: tuple[DeclaredType, ...] = ()
    closed: Literal["all", "public"] | None = None  # which members may not be added
    one_constructor: bool = False
    values: tuple[str, ...] = ()
    members: tuple[DeclaredMember, ...] = ()

    @classmethod
    def of_function(cls, overloads: Sequence[DeclaredMember]) -> "DeclaredClass":
        """A function, as the only member of whichever class or module has it. No rubric can write this kind."""
        return cls.model_construct(kind="function", members=tuple(overloads))

    @property
    def is_function(self) -> bool:
        return str(self.kind) == "function"

    @property
    def may_be_module(self) -> bool:
        """A program, or a class of static members alone, needs no class where a language has modules."""
        statics = ["static" in member.signature.modifiers for member in self.members]
        return self.kind == "program" or (self.kind == "class" and bool(statics) and all(statics))

    @model_validator(mode="after")
    def _values_need_an_enum(self) -> "DeclaredClass":
        if bool(self.values) != (self.kind == "enum"):
            raise ValueError('`values` and `kind = "enum"` go together')
        return self
