"""The values, requests and replies that pass between the grader and an agent. docs/agents.md gives their JSON."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias

from evenhand.result import Problem


@dataclass(frozen=True)
class Ref:
    """An object that stays in the agent."""

    number: int
    class_name: str


@dataclass(frozen=True)
class Static:
    """An enum's value or a named constant."""

    class_id: str
    name: str
    value: int | str | None = field(default=None, compare=False)  # where it is an integer or a string too


@dataclass(frozen=True)
class Items:
    """A built-in collection or an array. A `linked` one is a list, but not of the usual kind. An `array` is NumPy's."""

    shape: Literal["list", "linked", "tuple", "set", "array", "slice"]
    items: tuple["Value", ...]


@dataclass(frozen=True)
class Pairs:
    """A built-in map."""

    pairs: tuple[tuple["Value", "Value"], ...]


@dataclass(frozen=True)
class NonFinite:
    """A number that JSON lacks: "nan", "inf" or "-inf"."""

    text: str


@dataclass(frozen=True)
class Hexadecimal:
    """An integer that is too long to be read in decimal."""

    digits: str


@dataclass(frozen=True)
class Tagged:
    """A library's value, such as a date or a reader, as a text. docs/agents.md lists the kinds."""

    kind: str
    text: str
    loan: int | None = None  # a reader's number: passed again, it goes on where it was


@dataclass(eq=False)
class Callback:
    """A function of the check's, which stays in the grader."""

    loan: int
    source: str  # the same function as a Python expression, where one can stand alone
    answers: list[str] = field(default_factory=list)  # its first calls, in words


Value: TypeAlias = (
    bool | int | float | str | Ref | Static | Items | Pairs | NonFinite | Hexadecimal | Tagged | Callback | None
)


@dataclass(frozen=True, kw_only=True)
class Request:
    """Something for an agent to do. Its target is the object `on`, or else the class."""

    op: ClassVar[str]
    on: Ref | Static | None = None
    class_id: str = ""
    args: tuple[Value, ...] = ()
    keywords: tuple[str, ...] | None = None  # the names by which the last of `args` are passed
    input: str = ""  # the text to be typed


@dataclass(frozen=True, kw_only=True)
class Load(Request):
    """Take a built program. If `lazy`, run none of it yet."""

    op = "load"
    code: Mapping[str, Any]
    reply_limit: int | None = None
    lazy: bool = False


@dataclass(frozen=True, kw_only=True)
class New(Request):
    """Call a constructor. The names of the parameters' `types` pick an overload."""

    op = "new"
    types: tuple[str | None, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class Invoke(Request):
    """Call a method. With both an object and a class, run that class's own version."""

    op = "call"
    member: str
    types: tuple[str | None, ...] | None = None
    report: int | None = None  # in place of the result, give the argument at this index as it is afterwards
    times: int = 1


@dataclass(frozen=True, kw_only=True)
class Get(Request):
    """Read a field, a property or a constant."""

    op = "get"
    member: str


@dataclass(frozen=True, kw_only=True)
class Set(Request):
    """Assign the one argument to a field or a property."""

    op = "set"
    member: str


@dataclass(frozen=True, kw_only=True)
class Operate(Request):
    """Apply an operator, or a built-in function, to an object and the arguments. docs/agents.md lists them."""

    op = "operate"
    operator: str
    reflected: bool = False  # the object is the right operand


@dataclass(frozen=True, kw_only=True)
class Return(Request):
    """End a callback: with the one argument as its result, or with an exception."""

    op = "return"
    family: tuple[str, ...] = ()  # throw an exception of the first of these classes that the language has
    message: str = ""
    rethrow: bool = False  # throw on what the callback's latest request threw


@dataclass(frozen=True, kw_only=True)
class WriteFile(Request):
    """Put a file in the working folder, or delete it for None. The grader does this itself."""

    op = "write"
    name: str
    text: str | None


@dataclass(frozen=True, kw_only=True)
class ReadFile(Request):
    """Give the text of a file in the working folder. The grader does this itself."""

    op = "read"
    name: str


class ToText(Request):
    """Give an object's text."""

    op = "str"


class Equals(Request):
    """Compare an object with the one argument, by the language's own test of equality."""

    op = "eq"


class Iterate(Request):
    """Give all that iterating over an object gives."""

    op = "items"


class Fields(Request):
    """Give the target's fields, without running student code."""

    op = "fields"


@dataclass(frozen=True, kw_only=True)
class Main(Request):
    """Run a program."""

    op = "main"
    echo: bool = False  # print each line of the input as it is read
    watch: tuple[str, ...] = ()  # the classes whose constructor calls are to be reported


@dataclass(frozen=True)
class Frame:
    """A line that the agent says is the student's."""

    file: str
    line: int
    function: str
    times: int  # how often it is on the stack


@dataclass(frozen=True)
class Error:
    """Why a request has no value. docs/agents.md lists the kinds."""

    kind: str
    message: str
    trace: tuple[Frame, ...]  # innermost first
    type: str  # of an exception: the name of its class
    family: tuple[str, ...]  # and those of its superclasses too
    cause: str  # of code that does not compile: that problem's
    stdin_exhausted: bool
    code: int | None = None  # of an exit: its status


@dataclass(frozen=True)
class Refusal:
    """Something that student code tried, and the sandbox does not allow. docs/agents.md lists the kinds."""

    kind: str
    path: str
    trace: tuple[Frame, ...]  # the line that tried it, if that is known
    thrown: bool  # the reply's error came of it


@dataclass(frozen=True, kw_only=True)
class Reply:
    """An agent's answer to one request."""

    value: Value = None
    error: Error | None = None
    needs_restart: bool = False
    refused: tuple[Refusal, ...] = ()
    problems: tuple[Problem, ...] = ()  # for Load
    stderr: str = ""  # for Main
    seen: tuple[New, ...] = ()  # for Main: the constructor calls that were watched
    static: frozenset[str] = frozenset()  # for Fields: the names of those that are static
    objects: Mapping[int, Mapping[str, Value]] = field(default_factory=dict)  # and those of each object they reach


@dataclass(frozen=True)
class CallbackRequest:
    """What an agent sends before its reply, when student code calls a function of the check's."""

    loan: int
    args: tuple[Value, ...]
    keywords: tuple[str, ...]  # the names by which the last of `args` were passed


def leaves(*parts: Request | Value) -> Iterator[Value]:
    """Each value within these requests and values that is no collection."""
    for part in parts:
        match part:
            case Request():
                yield from leaves(part.on, *part.args)
            case Items():
                yield from leaves(*part.items)
            case Pairs():
                for pair in part.pairs:
                    yield from leaves(*pair)
            case _:
                yield part


def callbacks(*parts: Request | Value) -> list[Callback]:
    """The check's functions within these requests and values."""
    return list(dict.fromkeys(leaf for leaf in leaves(*parts) if isinstance(leaf, Callback)))


def refs(*parts: Request | Value) -> Iterator[Ref]:
    """Each object within these requests and values."""
    return (leaf for leaf in leaves(*parts) if isinstance(leaf, Ref))


def request_json(request: Request, *, fresh: bool = False) -> dict[str, Any]:
    """A request, ready to be written as JSON. With `fresh`, the agent first forgets all objects and static state."""
    message = {key: part for key, part in vars(request).items() if part is not None and part != ""}
    message["op"], message["args"] = request.op, _list_json(request.args) if request.args else ()
    if request.on:
        message["on"] = value_json(request.on)
    if request.class_id:
        message["class"] = message.pop("class_id")
    if type(request) is Load:
        message |= message.pop("code")
    if fresh:
        message["fresh"] = True
    return message


def value_json(value: Value) -> Any:
    """A value, ready to be written as JSON."""
    if isinstance(value, Ref):  # by far the most frequent, and quicker outside the match
        return {"ref": value.number}
    match value:
        case int() | str() | float() | None:
            return value
        case Static():
            return {"static": value.class_id, "name": value.name}
        case Items(shape="linked" | "tuple" | "array" | "slice"):
            return {"list": _list_json(value.items), value.shape: True}
        case Items():
            return {value.shape: _list_json(value.items)}
        case Pairs():
            return {"map": [_list_json(pair) for pair in value.pairs]}
        case NonFinite():
            return {"float": value.text}
        case Hexadecimal():
            return {"int": value.digits}
        case Tagged():
            return {"as": value.kind, "text": value.text} | ({} if value.loan is None else {"loan": value.loan})
        case Callback():
            return {"loan": value.loan}


def _list_json(values: Iterable[Value]) -> list[Any]:
    return list(map(value_json, values))
