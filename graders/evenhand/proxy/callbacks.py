"""Runs a check's functions when the student's code calls them, and tells whose mistake an exception in one is."""

import dis
import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from evenhand.matching.binding import Binding
from evenhand.proxy.call import Call
from evenhand.proxy.client.loans import Function
from evenhand.proxy.codec.decoder import Decoder
from evenhand.proxy.codec.encoder import encode
from evenhand.proxy.codec.library_types import Shape, is_open, shape_of
from evenhand.proxy.codec.values import Option
from evenhand.proxy.failures import place_of
from evenhand.proxy.fault import Exhausted, Fault
from evenhand.proxy.protocol import CallbackRequest, Invoke, Return, leaves, refs
from evenhand.proxy.recorder import Recorder
from evenhand.result import Finding, Status
from evenhand.rubric.signature import Type

_MOST_ANSWERS = 5  # that a reproduction tells of
_LONGEST_TEXT = 60
_RAISE = dis.opmap["RAISE_VARARGS"]
_KINDS: dict[type, str] = {
    ValueError: "argument",
    RuntimeError: "state",
    IndexError: "index",
    LookupError: "missing",
    StopIteration: "missing",
    ArithmeticError: "arithmetic",
    OSError: "file",
}


class CallbackError(Exception):
    """A function that a check passed in has a bug."""

    def __init__(self, bug: Exception) -> None:
        super().__init__(
            f"A function that this check passes in failed with {bug!r}. "
            "If it is meant to throw, give it a `raise` statement."
        )


class Callbacks:
    """Answers one submission's requests for callbacks.

    What a function raises is thrown in the student's code. Unless a `raise` statement did that, it may be a bug, and
    so the check can still pass but can no longer fail the student.
    """

    def __init__(self, binding: Binding, recorder: Recorder, decoder: Decoder) -> None:
        self._binding = binding
        self._recorder = recorder
        self._decoder = decoder
        self._bug: Exception | None = None

    @contextmanager
    def owning_up(self) -> Iterator[None]:
        """Runs round a check. One that fails after a bug in its function is the author's error."""
        self._bug = None
        try:
            yield
        except (AssertionError, RuntimeError) as error:
            # Python turns a `next` that fails in a generator expression into a RuntimeError.
            ending = error.__cause__ if isinstance(error, RuntimeError) else error
            if self._bug and isinstance(ending, AssertionError):
                raise CallbackError(self._bug) from self._bug
            if isinstance(ending, Exhausted):
                raise Fault(**vars(ending)) from None
            raise

    def answer(self, call: Call, request: CallbackRequest) -> Return:
        """Run the function that `call` asks for. Raises Fault where the student's code misuses it."""
        function = self._recorder.agent.loans.function(request.loan)
        assert function
        shape = self._shape(function.declared)
        given = self._arguments(call, request, shape)
        split = len(given) - len(request.keywords)
        positional, keywords = given[:split], dict(zip(request.keywords, given[split:], strict=True))
        if shape:  # which has no names for its parameters
            positional, keywords = given, {}
        if next(refs(*request.args), None):  # the function would use the rubric's names, and not the student's
            function.sent.source = ""
        calls, self._recorder.calls = self._recorder.calls, []
        try:
            result = function.run(*positional, **keywords)
        except Fault as fault:
            if fault.status is Status.EXCEPTION and self._recorder.calls:
                return Return(rethrow=True, family=tuple(fault.family))
            fault.calls = calls[:]
            raise
        except AssertionError:
            raise
        except Exception as error:
            _note(function, given, f"threw {type(error).__name__}")
            if not _is_deliberate(error):
                if isinstance(error, TypeError | AttributeError) and _is_misuse(function, shape, given, calls):
                    self._admit_guess(call)
                    raise _misused(call, given, "which it does not take") from None
                self._bug = error
            return Return(family=self._family(error), message=str(error))
        finally:
            self._recorder.calls = calls
        _note(function, given, f"gave {result!r}")
        return self._result(result, function.declared, shape)

    def _admit_guess(self, call: Call) -> None:
        """No declared type says that the arguments were wrong, so the function may be at fault instead."""
        message = (
            f"A check's function failed on what {call.label} gave it. The grader took that for a mistake in "
            f"{call.label}, but cannot be sure, because the rubric declares no types for those arguments."
        )
        caveats = self._binding.program.caveats
        if all(caveat.message != message for caveat in caveats):
            caveats.append(Finding(message=message))

    def _shape(self, declared: Type | None) -> Shape | None:
        """That of a library's functional interface, or of one that the rubric declares."""
        bound = self._binding.classes.get(declared.name) if declared else None
        if bound is None:
            return shape_of(declared)
        methods = [member for member in bound.declared.members if member.kind == "method"]
        if len(methods) != 1:
            return None
        return Shape(tuple(kind for kind, _ in methods[0].parameters), methods[0].signature.type)

    def _arguments(self, call: Call, request: CallbackRequest, shape: Shape | None) -> list[Any]:
        def read(kinds: Sequence[Type | None]) -> list[Any]:
            parts = (Call(Invoke(member=""), call.label, value=wire) for wire in request.args)
            return list(map(self._decoder.read, parts, kinds))

        untyped = [None for _ in request.args]
        if shape is None:
            return read(untyped)
        if len(shape.parameters) != len(request.args):
            raise _misused(call, read(untyped), f"but it takes {len(shape.parameters)} argument(s)")
        try:
            return read([None if is_open(kind) else kind for kind in shape.parameters])
        except Fault as fault:
            wanted = ", ".join(str(kind or "Object") for kind in shape.parameters)
            misused = _misused(call, read(untyped), f"but it takes ({wanted})")
            raise (misused if fault.status is Status.WRONG_ANSWER else fault) from None

    def _result(self, result: Any, declared: Type | None, shape: Shape | None) -> Return:
        kind = shape.result if shape else None
        if kind == Type("void"):
            result = None
        elif kind == Type("boolean"):
            result = bool(result)
        elif declared and declared.name == "Comparator":
            if result is None or isinstance(result, bool | str):
                raise TypeError(f"A Comparator has to give a number, but this check's function gave {result!r}.")
            if type(result) is not int or abs(result) >= 2**31:
                result = (result > 0) - (result < 0)
        elif kind and not (is_open(kind) or isinstance(result, Option) or self._decoder.fits(result, kind)):
            raise TypeError(f"The rubric declares {declared}, but this check's function gave {result!r}.")
        return Return(args=(encode(result, self._recorder.agent, kind),))

    def _family(self, error: Exception) -> tuple[str, ...]:
        """The names of an exception's classes, each followed by the language's own class of that kind."""
        names = []
        for ancestor in type(error).__mro__[:-2]:
            names.append(ancestor.__name__)
            if ancestor in _KINDS:
                names.append(self._binding.language.exceptions[_KINDS[ancestor]][0])
        return tuple(names)


def _is_deliberate(error: Exception) -> bool:
    """Whether a `raise` statement in the function's own file threw it."""
    entries = []
    entry = error.__traceback__
    while entry := entry and entry.tb_next:  # the first is our own
        entries.append(entry)
    if not entries or entries[0].tb_frame.f_globals is not entries[-1].tb_frame.f_globals:
        return False
    return entries[-1].tb_frame.f_code.co_code[entries[-1].tb_lasti] == _RAISE


def _is_misuse(function: Function, shape: Shape | None, given: Sequence[Any], calls: Sequence[Call]) -> bool:
    """Whether arguments that no declared type has vouched for are of another number or kind than they should be."""
    if shape is None and not _takes(function, len(given)):
        return True
    unchecked = [value for index, value in enumerate(given) if shape is None or is_open(shape.parameters[index])]
    plain = (int, float, str)
    passed_in = {type(leaf) for leaf in leaves(*(call.request for call in calls)) if type(leaf) in plain}
    is_foreign = passed_in and any(type(value) in plain and type(value) not in passed_in for value in unchecked)
    return bool(is_foreign) or any(value is None for value in unchecked)


def _takes(function: Function, count: int) -> bool:
    try:
        inspect.signature(function.run).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # some built-in functions do not say
        pass
    return True


def _misused(call: Call, given: Sequence[Any], why: str) -> Fault:
    message = f"{call.label} called the check's function with ({_listed(given)}), {why}."
    return Fault(message, place=place_of(call), cause=f"{call.label} misuses a function")


def _note(function: Function, given: Sequence[Any], outcome: str) -> None:
    if len(function.sent.answers) < _MOST_ANSWERS:
        function.sent.answers.append(f"for ({_listed(given)}) it {outcome[:_LONGEST_TEXT]}")


def _listed(values: Sequence[Any]) -> str:
    return ", ".join(repr(value)[:_LONGEST_TEXT] for value in values[:_MOST_ANSWERS])
